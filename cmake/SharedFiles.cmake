# What the programs read at run time, from share/lockstep. Paths start at common/.
lockstep_share(. "${PROJECT_SOURCE_DIR}/scripts/pack" "${PROJECT_SOURCE_DIR}/LICENSE")
lockstep_share(self_test self_test/kernels/*)
lockstep_share(cards model/cards/*)
lockstep_share(cards/families model/cards/families/*)
lockstep_share(page report/trace/page/*)
lockstep_share(completion cli/completion/*)
lockstep_share(gradescope grading/gradescope/Dockerfile grading/gradescope/run_autograder
  grading/gradescope/setup.sh)
foreach(folder . lessons kernels solutions)
  lockstep_share(template/${folder} authoring/template/${folder}/*)
endforeach()
configure_file(host/observers/vk_observer/layers.json
  "${LOCKSTEP_SHARE}/vulkan/explicit_layer.d/lockstep.json" COPYONLY)

# Neither NVRTC nor the emulator has the host's standard library, so both get these small headers.
foreach(name assert float limits math stddef stdint math_constants)
  configure_file(backends/cuda/headers/${name}.cuh "${LOCKSTEP_SHARE}/cuda/standard/${name}.h" COPYONLY)
  if(NOT name STREQUAL math_constants)
    lockstep_share_text(cuda/standard "#include <${name}.h>\n" c${name})
  endif()
endforeach()
# What device code can use of these is built into both compilers.
lockstep_share_text(cuda/standard "#include <math.h>\n#include <stddef.h>\n"
  stdio.h cstdio stdlib.h cstdlib string.h cstring stdbool.h cuda.h cuda_runtime.h cuda_runtime_api.h
  device_launch_parameters.h device_functions.h vector_types.h vector_functions.h)

if(NOT LOCKSTEP_EMULATOR)
  return()
endif()
lockstep_share(emulator emulator/headers/*.*h)
lockstep_share_text(emulator "#include <cuda_groups.cuh>\n"
  cooperative_groups.h cooperative_groups/reduce.h cooperative_groups/scan.h cooperative_groups/memcpy_async.h)

# For whole CUDA programs.
lockstep_share(cudart cudart/headers/*.h)
configure_file(backends/cuda/headers/math_constants.cuh "${LOCKSTEP_SHARE}/cudart/math_constants.h" COPYONLY)
lockstep_share_text(cudart "#include <cuda_runtime.h>\n"
  cuda_runtime_api.h cuda_profiler_api.h cudaProfiler.h device_launch_parameters.h device_functions.h
  device_atomic_functions.h driver_types.h builtin_types.h math_functions.h vector_types.h
  vector_functions.h channel_descriptor.h texture_types.h library_types.h cuda_occupancy.h
  sm_20_atomic_functions.h sm_20_intrinsics.h sm_30_intrinsics.h sm_32_intrinsics.h sm_35_intrinsics.h
  sm_60_atomic_functions.h sm_61_intrinsics.h)
lockstep_share_text(cudart "#include <nvToolsExt.h>\n"
  nvToolsExtCuda.h nvToolsExtCudaRt.h nvtx3/nvToolsExt.h nvtx3/nvToolsExtCuda.h nvtx3/nvToolsExtCudaRt.h)

# libcu++ is the system's own. It is shown a Volta, for which it needs no PTX but atomics.
foreach(name atomic barrier latch pipeline semaphore std/atomic std/barrier std/latch std/semaphore)
  set(LOCKSTEP_LIBCUDACXX_HEADER cuda/${name})
  configure_file(cudart/headers/libcudacxx.h.in "${LOCKSTEP_SHARE}/cudart/cuda/${name}" @ONLY)
endforeach()

# clangd confuses the host's operator new with the one that clang adds for the device, so this hides that.
lockstep_share_text(editor "#include <new>\n#define __CLANG_CUDA_WRAPPERS_NEW\n" host_new.h)

# Neither NVRTC nor the emulator has the host's standard library, so both get these small headers.
set(standard "${LOCKSTEP_SHARE}/cuda/standard")
foreach(name assert float limits math stddef stdint)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/headers/${name}.cuh" "${standard}/${name}.h" COPYONLY)
  file(CONFIGURE OUTPUT "${standard}/c${name}" CONTENT "#include <${name}.h>\n")
endforeach()
configure_file("${CMAKE_CURRENT_LIST_DIR}/headers/math_constants.cuh"
  "${standard}/math_constants.h" COPYONLY)

# What device code can use of these is built into both compilers.
foreach(name stdio.h cstdio stdlib.h cstdlib string.h cstring stdbool.h
    cuda.h cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h device_functions.h
    vector_types.h vector_functions.h)
  file(CONFIGURE OUTPUT "${standard}/${name}" CONTENT "#include <math.h>\n#include <stddef.h>\n")
endforeach()

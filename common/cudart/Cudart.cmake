# Whole CUDA programs. The builder compiles them, and needs no LLVM. The runtime stands in for
# NVIDIA's, and only those programs load it.
lockstep_add_component(cudart/builder PUBLIC lockstep_compute PRIVATE lockstep_isolated ${json})
target_link_libraries(lockstep_cli PRIVATE lockstep_builder)
if(NOT LOCKSTEP_EMULATOR)
  return()
endif()

lockstep_add_component(cudart/runtime PRIVATE lockstep_builder lockstep_emulator lockstep_record ${CMAKE_DL_LIBS})
target_include_directories(lockstep_runtime PRIVATE "${CMAKE_CURRENT_LIST_DIR}/headers")
file(GLOB runtime_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/runtime/*.cpp")
lockstep_compile_together(lockstep_runtime all ${runtime_sources})

set(include "${LOCKSTEP_SHARE}/cudart")
foreach(name cuda_runtime.h cuda_calls.h cuda_types.h)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/headers/${name}" "${include}/${name}" COPYONLY)
endforeach()
configure_file(backends/cuda/headers/math_constants.cuh "${include}/math_constants.h" COPYONLY)
foreach(name cuda cuda_runtime_api cuda_profiler_api device_launch_parameters device_functions
    device_atomic_functions driver_types builtin_types math_functions vector_types vector_functions)
  file(CONFIGURE OUTPUT "${include}/${name}.h" CONTENT "#include <cuda_runtime.h>\n")
endforeach()

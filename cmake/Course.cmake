# lockstep_add_course(DIR [OUTPUT folder])
#
# Builds DIR/lessons/*/lesson.cpp into OUTPUT/course.so and links DIR's lessons, kernels, solutions
# and known mistakes beside it. `lockstep --course OUTPUT` loads the result. A lesson that needs a
# library has a libraries.cmake, which finds it and links it to ${LOCKSTEP_COURSE_TARGET}.
function(lockstep_add_course dir)
  cmake_parse_arguments(ARG "" "OUTPUT" "" ${ARGN})
  if(NOT ARG_OUTPUT)
    set(ARG_OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/course")
  endif()
  cmake_path(GET ARG_OUTPUT FILENAME name)
  set(target lockstep_module_${name})

  file(GLOB sources CONFIGURE_DEPENDS "${dir}/lessons/*/lesson.cpp")
  add_library(${target} MODULE ${sources})
  target_link_libraries(${target} PRIVATE Lockstep::course)
  lockstep_configure_target(${target})
  # Lessons share a translation unit, and each keeps its names in a namespace of its own.
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME course LIBRARY_OUTPUT_DIRECTORY "${ARG_OUTPUT}" UNITY_BUILD_BATCH_SIZE 6)

  set(LOCKSTEP_COURSE_TARGET ${target})
  file(GLOB scripts CONFIGURE_DEPENDS "${dir}/lessons/*/libraries.cmake")
  foreach(script IN LISTS scripts)
    include("${script}")
  endforeach()

  if(NOT CMAKE_BUILD_TYPE)
    # CPU references run at every check.
    target_compile_options(${target} PRIVATE -O1)
  endif()

  file(MAKE_DIRECTORY "${ARG_OUTPUT}/tests")
  file(WRITE "${ARG_OUTPUT}/lockstep-version" "${Lockstep_VERSION}\n")
  foreach(folder lessons kernels solutions tests/mistakes)
    file(CREATE_LINK "${dir}/${folder}" "${ARG_OUTPUT}/${folder}" SYMBOLIC)
  endforeach()
endfunction()

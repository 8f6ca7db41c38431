# lockstep_add_component(FOLDER [MODULE] [PUBLIC libs...] [PRIVATE libs...])
#
# Makes common/FOLDER a library. Its include path holds a link to that folder alone, so including a
# header of a component that it does not depend on fails to compile.
function(lockstep_add_component folder)
  cmake_parse_arguments(ARG "MODULE" "" "PUBLIC;PRIVATE" ${ARGN})
  cmake_path(GET folder FILENAME name)
  set(target lockstep_${name})
  set(source "${PROJECT_SOURCE_DIR}/common/${folder}")

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${source}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(ARG_MODULE)
    add_library(${target} MODULE ${sources})
  else()
    add_library(${target} SHARED ${sources})
  endif()

  set(headers "${PROJECT_BINARY_DIR}/include/lockstep/${name}")
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY "${headers}/${parent}")
  file(CREATE_LINK "${source}" "${headers}/${folder}" SYMBOLIC)
  target_include_directories(${target} PUBLIC "${headers}")
  target_link_libraries(${target} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  target_link_options(${target} PRIVATE LINKER:--no-undefined)
  lockstep_configure_target(${target})
  add_dependencies(learner ${target})
  add_library(Lockstep::${name} ALIAS ${target})
endfunction()

# Makes one translation unit of these sources of a target, apart from its other unity files.
function(lockstep_compile_together target name)
  list(TRANSFORM ARGN REPLACE "^.+$" "#include \"\\0\"\n" OUTPUT_VARIABLE lines)
  string(JOIN "" content ${lines})
  set(unit "${CMAKE_CURRENT_BINARY_DIR}/${target}_${name}.cxx")
  file(CONFIGURE OUTPUT "${unit}" CONTENT "${content}" @ONLY)
  target_sources(${target} PRIVATE "${unit}")
  set_source_files_properties(${ARGN} PROPERTIES HEADER_FILE_ONLY ON)
  set_source_files_properties("${unit}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Copies files into share/lockstep/FOLDER.
function(lockstep_share folder)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    configure_file("${file}" "${LOCKSTEP_SHARE}/${folder}/${name}" COPYONLY)
  endforeach()
endfunction()

# lockstep_add_component(FOLDER [MODULE] [PUBLIC libs...] [PRIVATE libs...] [DEFINITIONS ...]
#                        [SYSTEM_INCLUDES ...] [OPTIONS ...] [APART subfolders...])
#
# Makes common/FOLDER a library, named after the last part of FOLDER. Its include path holds a link
# to that folder alone, so including a header of a component that it does not depend on fails to
# compile. In a unity build, each subfolder after APART is a translation unit of its own.
function(lockstep_add_component folder)
  cmake_parse_arguments(ARG "MODULE" "" "PUBLIC;PRIVATE;DEFINITIONS;SYSTEM_INCLUDES;OPTIONS;APART" ${ARGN})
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

  set(headers "${PROJECT_BINARY_DIR}/components/${name}")
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY "${headers}/${parent}")
  file(CREATE_LINK "${source}" "${headers}/${folder}" SYMBOLIC)
  target_include_directories(${target} PUBLIC "${headers}")
  target_include_directories(${target} SYSTEM PRIVATE ${ARG_SYSTEM_INCLUDES})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_definitions(${target} PRIVATE ${ARG_DEFINITIONS})
  target_compile_options(${target} PRIVATE ${ARG_OPTIONS})
  target_link_libraries(${target} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  target_link_options(${target} PRIVATE LINKER:--no-undefined)
  lockstep_configure_target(${target})
  add_dependencies(learner ${target})

  if(NOT LOCKSTEP_UNITY)
    return()
  endif()
  # A large library's headers are then parsed once, by the files that need them.
  foreach(subfolder IN LISTS ARG_APART)
    file(GLOB members "${source}/${subfolder}/*.cpp")
    list(TRANSFORM members REPLACE "^.+$" "#include \"\\0\"\n" OUTPUT_VARIABLE lines)
    string(JOIN "" content ${lines})
    string(MAKE_C_IDENTIFIER "${target}_${subfolder}" unit)
    set(unit "${CMAKE_CURRENT_BINARY_DIR}/${unit}.cxx")
    file(CONFIGURE OUTPUT "${unit}" CONTENT "${content}" @ONLY)
    target_sources(${target} PRIVATE "${unit}")
    set_source_files_properties(${members} PROPERTIES HEADER_FILE_ONLY ON)
    set_source_files_properties("${unit}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endforeach()
endfunction()

# lockstep_add_program(NAME SOURCE libs...)
function(lockstep_add_program name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  lockstep_configure_target(${name})
  add_dependencies(learner ${name})
endfunction()

# Copies the files that match the patterns into share/lockstep/FOLDER.
function(lockstep_share folder)
  file(GLOB files LIST_DIRECTORIES false CONFIGURE_DEPENDS ${ARGN})
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    configure_file("${file}" "${LOCKSTEP_SHARE}/${folder}/${name}" COPYONLY)
  endforeach()
endfunction()

# lockstep_share_text(FOLDER TEXT names...) writes small headers into share/lockstep/FOLDER.
function(lockstep_share_text folder text)
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT "${LOCKSTEP_SHARE}/${folder}/${name}" CONTENT "${text}")
  endforeach()
endfunction()

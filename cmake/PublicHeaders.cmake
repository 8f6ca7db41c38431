# The headers that other programs may include. Once one is listed in a release it stays, and so does
# all that it declares. A header that moves leaves one behind that forwards to it.
include("${CMAKE_CURRENT_LIST_DIR}/PublicTargets.cmake")
set(public "${PROJECT_BINARY_DIR}/include/lockstep")

# lockstep_publish(TARGET FOLDER names... [ALSO_IN earlier folder])
function(lockstep_publish target folder)
  cmake_parse_arguments(ARG "" "ALSO_IN" "" ${ARGN})
  # An earlier version's build folder has links to whole folders of the source here.
  foreach(each ${folder} ${ARG_ALSO_IN})
    if(IS_SYMLINK "${public}/${target}/${each}")
      file(REMOVE "${public}/${target}/${each}")
    endif()
  endforeach()
  file(MAKE_DIRECTORY "${public}/${target}/${folder}")
  foreach(name IN LISTS ARG_UNPARSED_ARGUMENTS)
    set(header ${folder}/${name}.hpp)
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/common/${header}" "${public}/${target}/${header}" SYMBOLIC)
    install(FILES common/${header} DESTINATION include/lockstep/${target}/${folder})
    if(ARG_ALSO_IN)
      lockstep_forward(${target} ${ARG_ALSO_IN}/${name}.hpp ${header})
    endif()
  endforeach()
endfunction()

function(lockstep_forward target old new)
  file(CONFIGURE OUTPUT "${public}/${target}/${old}" CONTENT "#pragma once\n\n#include \"${new}\"\n")
  cmake_path(GET old PARENT_PATH folder)
  install(FILES "${public}/${target}/${old}" DESTINATION include/lockstep/${target}/${folder})
endfunction()

lockstep_publish(support support
  descriptor errors files installation library mapping markup process sandbox stopwatch system text)
lockstep_publish(findings findings card compiler_log estimate finding inspection language)
lockstep_publish(compute compute
  batch buffer device device_info driver kernel memory scalar shape validation)
lockstep_publish(record host/record entries guard recorder ALSO_IN programs/record)
lockstep_publish(history host/order activity hazards history timeline ALSO_IN programs/history)
lockstep_publish(history host/order command_order footprint)
lockstep_publish(course course
  accuracy catalogue demo demo_settings field host_program kernel_cache launch_file lesson npy
  output_folder picture plan plot problem random step toml_file)
lockstep_forward(course course/workbench.hpp course/kernel_cache.hpp)
lockstep_publish(course check checker comparison mistakes mutations verdict verifier ALSO_IN course)
lockstep_publish(course check speed)
lockstep_publish(course workspace progress workspace ALSO_IN course)
lockstep_publish(course authoring handout scaffold ALSO_IN course)
lockstep_publish(course timing trial tuner tunings ALSO_IN course)

# The same targets as find_package gives, for the built-in course and for add_subdirectory.
set(below)
foreach(name IN LISTS lockstep_public_targets)
  list(TRANSFORM lockstep_libraries_of_${name} PREPEND lockstep_ OUTPUT_VARIABLE libraries)
  add_library(lockstep_public_${name} INTERFACE)
  target_include_directories(lockstep_public_${name} INTERFACE "${public}/${name}")
  target_link_libraries(lockstep_public_${name} INTERFACE ${libraries} ${below})
  add_library(Lockstep::${name} ALIAS lockstep_public_${name})
  set(below lockstep_public_${name})
endforeach()

# Drivers are loaded at run time, so a project that builds only its own program must be led to them.
add_dependencies(lockstep_public_compute lockstep_opencl lockstep_vulkan lockstep_cuda)
if(LOCKSTEP_EMULATOR)
  add_dependencies(lockstep_public_compute lockstep_emulated)
endif()

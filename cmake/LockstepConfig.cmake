# find_package(Lockstep) gives lockstep_add_course(), and these libraries:
#   Lockstep::compute  devices, buffers and kernels on any backend
#   Lockstep::course   what a lesson.cpp uses
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(Threads)

if(NOT TARGET Lockstep::compute)
  get_filename_component(lockstep_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  include("${CMAKE_CURRENT_LIST_DIR}/PublicTargets.cmake")
  set(lockstep_below fmt::fmt Threads::Threads)
  foreach(lockstep_name IN LISTS lockstep_public_targets)
    list(TRANSFORM lockstep_libraries_of_${lockstep_name}
      REPLACE "^.+$" "${lockstep_root}/lib/liblockstep_\\0.so" OUTPUT_VARIABLE lockstep_files)
    list(POP_FRONT lockstep_files lockstep_first)
    list(PREPEND lockstep_below ${lockstep_files})
    add_library(Lockstep::${lockstep_name} SHARED IMPORTED)
    set_target_properties(Lockstep::${lockstep_name} PROPERTIES
      IMPORTED_LOCATION "${lockstep_first}"
      INTERFACE_INCLUDE_DIRECTORIES "${lockstep_root}/include/lockstep/${lockstep_name}"
      INTERFACE_COMPILE_FEATURES cxx_std_20
      INTERFACE_LINK_LIBRARIES "${lockstep_below}")
    set(lockstep_below Lockstep::${lockstep_name})
  endforeach()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/Targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Course.cmake")

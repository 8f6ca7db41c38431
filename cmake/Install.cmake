# An installation has the shape of the build folder, and works wherever it is moved.

# The package for find_package(Lockstep). It is in the build folder too, for those who never install.
include(CMakePackageConfigHelpers)
set(package "${PROJECT_BINARY_DIR}/lib/cmake/Lockstep")
foreach(name LockstepConfig PublicTargets Targets Course)
  configure_file(cmake/${name}.cmake "${package}/${name}.cmake" COPYONLY)
endforeach()
write_basic_package_version_file("${package}/LockstepConfigVersion.cmake" COMPATIBILITY AnyNewerVersion)
install(DIRECTORY "${package}" DESTINATION lib/cmake)

function(lockstep_install_targets_in folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "EXECUTABLE|SHARED|MODULE" AND NOT target MATCHES "^lockstep-bench-")
      install(TARGETS ${target} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
    endif()
  endforeach()
endfunction()

lockstep_install_targets_in(common)
if(TARGET lockstep-bench)
  lockstep_install_targets_in(bench)
  lockstep_install_targets_in(bench/peers)
  foreach(name cub thrust)
    install(FILES "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/liblockstep_peer_cuda_${name}.so" DESTINATION lib OPTIONAL)
  endforeach()
endif()

install(DIRECTORY "${LOCKSTEP_SHARE}" DESTINATION share USE_SOURCE_PERMISSIONS REGEX "/lockstep/course$" EXCLUDE)
set(course share/lockstep/course)
set_target_properties(lockstep_module_course PROPERTIES INSTALL_RPATH "$ORIGIN/../../../lib")
install(TARGETS lockstep_module_course LIBRARY DESTINATION ${course})
install(FILES "${LOCKSTEP_SHARE}/course/lockstep-version" DESTINATION ${course})
install(DIRECTORY lessons kernels solutions DESTINATION ${course})
install(DIRECTORY tests/mistakes DESTINATION ${course}/tests)

install(FILES common/cli/completion/lockstep.bash DESTINATION share/bash-completion/completions RENAME lockstep)
install(FILES common/cli/completion/lockstep.fish DESTINATION share/fish/vendor_completions.d)
install(FILES LICENSE DESTINATION share/doc/lockstep RENAME copyright)
install(DIRECTORY docs/ DESTINATION share/doc/lockstep FILES_MATCHING PATTERN *.md PATTERN *.png PATTERN site EXCLUDE)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME lockstep)
set(CPACK_PACKAGE_CONTACT "The Lockstep project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "course in GPU computing, in OpenCL, CUDA and Vulkan")
set(CPACK_PACKAGE_DESCRIPTION "Checks each lesson against the CPU, needs no GPU, and says by source line\nwhy a kernel is wrong or slow.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)

# dpkg-shlibdeps finds the libraries that are linked. These are run, loaded or included at run time.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  clang-19 libclc-19 g++ glslc spirv-tools libopenblas0 libthrust-dev libcu++-dev
  libvulkan-dev vulkan-validationlayers opencl-clhpp-headers
  ocl-icd-opencl-dev "pocl-opencl-icd | opencl-icd" "mesa-vulkan-drivers | vulkan-icd")
list(JOIN CPACK_DEBIAN_PACKAGE_DEPENDS ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap, zip, cmake, make, libfmt-dev")
# Lessons 33 and 34 are skipped without these, and say what to install.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libboost-dev, libclblast-dev, libopenmpi-dev, openmpi-bin")
include(CPack)

foreach(tag history programs ranks ranks-whole languages)
  add_test(NAME ${tag} COMMAND lockstep-tests "[${tag}]")
endforeach()
set_tests_properties(programs PROPERTIES ENVIRONMENT "${strict_opencl}")
set_tests_properties(ranks-whole PROPERTIES LABELS full)

# Each solution builds outside the repository, with the lines that its lesson prints.
foreach(file opencl.cpp vulkan.cpp cuda.cu)
  add_test(NAME alone-${file}
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/alone_test.sh" "${PROJECT_SOURCE_DIR}" ${file})
endforeach()
find_program(LOCKSTEP_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda
  PATH_SUFFIXES bin NO_CACHE)
if(LOCKSTEP_NVCC)
  cmake_path(GET LOCKSTEP_NVCC PARENT_PATH nvcc_folder)
  set_tests_properties(alone-cuda.cu PROPERTIES
    ENVIRONMENT_MODIFICATION "PATH=path_list_append:${nvcc_folder}")
else()
  set_tests_properties(alone-cuda.cu PROPERTIES DISABLED ON)
endif()

# lavapipe has one queue, so the rules between queues are tested without a driver.
target_sources(lockstep-tests PRIVATE "${PROJECT_SOURCE_DIR}/common/host/observers/vk_observer/ordering.cpp")
target_include_directories(lockstep-tests PRIVATE "${PROJECT_BINARY_DIR}/components/vk_observer")
set_source_files_properties("${PROJECT_SOURCE_DIR}/common/host/observers/vk_observer/ordering.cpp"
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

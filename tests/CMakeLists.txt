find_package(Catch2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(lockstep-tests helpers.cpp ${sources})
lockstep_configure_target(lockstep-tests)
target_compile_options(lockstep-tests PRIVATE -O0)
target_compile_definitions(lockstep-tests PRIVATE LOCKSTEP_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(lockstep-tests PRIVATE
  lockstep_cli lockstep_cuda lockstep_inspect nlohmann_json::nlohmann_json PkgConfig::stb util)
add_dependencies(lockstep-tests learner lockstep-bench)
if(Catch2_VERSION VERSION_LESS 3)
  # Version 2 has no library, so its main() is made here.
  file(CONFIGURE OUTPUT catch_main.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
  target_sources(lockstep-tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/catch_main.cpp")
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/catch_main.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(lockstep-tests PRIVATE Catch2::Catch2)
else()
  target_link_libraries(lockstep-tests PRIVATE Catch2::Catch2WithMain)
endif()

foreach(tag conformance isolation judging workspace commands watch kernel-files pictures cases
    differential inspector released bench bench-rows browser tune nvrtc cuda-driver cuda-fit machines
    model estimates)
  add_test(NAME ${tag} COMMAND lockstep-tests "[${tag}]")
endforeach()

find_program(LOCKSTEP_CHROMIUM chromium NO_CACHE)
if(NOT LOCKSTEP_CHROMIUM)
  set_tests_properties(browser PROPERTIES DISABLED ON)
endif()

# Without the CUDA Toolkit these two are listed as not run. They never count as passed.
find_path(LOCKSTEP_CUDA_INCLUDE nvrtc.h HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda
  PATH_SUFFIXES include NO_CACHE)
find_program(LOCKSTEP_NVCC nvcc HINTS "${LOCKSTEP_CUDA_INCLUDE}/../bin" NO_CACHE)
target_compile_definitions(lockstep-tests PRIVATE LOCKSTEP_NVCC="${LOCKSTEP_NVCC}")
if(LOCKSTEP_CUDA_INCLUDE)
  add_library(lockstep_mock_cuda SHARED mock_cuda/driver.cpp)
  lockstep_configure_target(lockstep_mock_cuda)
  target_include_directories(lockstep_mock_cuda SYSTEM PRIVATE "${LOCKSTEP_CUDA_INCLUDE}")
  target_link_libraries(lockstep_mock_cuda PRIVATE lockstep_cuda)
  set_target_properties(lockstep_mock_cuda PROPERTIES
    BUILD_WITH_INSTALL_RPATH OFF OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/mock_cuda")
  find_library(LOCKSTEP_NVRTC nvrtc HINTS "${LOCKSTEP_CUDA_INCLUDE}/../lib64" REQUIRED NO_CACHE)
  add_library(lockstep_old_nvrtc MODULE mock_cuda/old_nvrtc.cpp)
  lockstep_configure_target(lockstep_old_nvrtc)
  target_include_directories(lockstep_old_nvrtc SYSTEM PRIVATE "${LOCKSTEP_CUDA_INCLUDE}")
  target_link_libraries(lockstep_old_nvrtc PRIVATE -Wl,--no-as-needed "${LOCKSTEP_NVRTC}")
  set_target_properties(lockstep_old_nvrtc PROPERTIES BUILD_WITH_INSTALL_RPATH OFF
    OUTPUT_NAME nvrtc LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/old_toolkit/lib")
  set_tests_properties(cuda-driver PROPERTIES
    ENVIRONMENT_MODIFICATION "LD_LIBRARY_PATH=path_list_prepend:${CMAKE_CURRENT_BINARY_DIR}/mock_cuda")
else()
  set_tests_properties(nvrtc cuda-driver PROPERTIES DISABLED ON)
endif()

add_library(lockstep_mock_opencl MODULE mock_opencl/layer.cpp)
lockstep_configure_target(lockstep_mock_opencl)
set_target_properties(lockstep_mock_opencl PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
set(strict_opencl "OPENCL_LAYERS=$<TARGET_FILE:lockstep_mock_opencl>")

add_library(lockstep_mock_vulkan MODULE mock_vulkan/layer.cpp)
lockstep_configure_target(lockstep_mock_vulkan)
set_target_properties(lockstep_mock_vulkan PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/mock_vulkan")
configure_file(mock_vulkan/layer.json mock_vulkan/layer.json COPYONLY)

foreach(profile nvidia amd intel least)
  add_test(NAME profile-${profile} COMMAND lockstep-tests "[profile-${profile}]")
  set_tests_properties(profile-${profile} PROPERTIES LABELS full)
endforeach()

# `tests/run --full` runs the tests with the label "full", and otherwise those with "quick".
file(GLOB lessons CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/lessons" "${PROJECT_SOURCE_DIR}/lessons/[0-9]*")
foreach(lesson IN LISTS lessons)
  set(verify lockstep verify ${lesson} --validate --seed 1 --timeout 120)
  add_test(NAME verify-${lesson} COMMAND ${verify} --quick)
  add_test(NAME mutants-${lesson} COMMAND ${verify})
  set_tests_properties(verify-${lesson} PROPERTIES LABELS quick ENVIRONMENT "${strict_opencl}")
  set_tests_properties(mutants-${lesson} PROPERTIES LABELS full ENVIRONMENT "${strict_opencl}")
endforeach()
# Host programs need a real driver.
set(kernel_lessons)
foreach(lesson IN LISTS lessons)
  if(NOT EXISTS "${PROJECT_SOURCE_DIR}/solutions/${lesson}/opencl.cpp")
    list(APPEND kernel_lessons ${lesson})
  endif()
endforeach()
add_test(NAME solutions-on-the-emulator
  COMMAND lockstep check ${kernel_lessons} --solutions --backend opencl,vulkan --device emulator --seed 2 --timeout 120)

add_test(NAME optimised COMMAND lockstep-tests "[optimised]")

foreach(script setup pack install)
  add_test(NAME ${script} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh" "${PROJECT_BINARY_DIR}")
endforeach()

foreach(script disks full_archive fetch_content)
  add_test(NAME ${script} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh" "${PROJECT_BINARY_DIR}")
  set_tests_properties(${script} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
set_tests_properties(full_archive fetch_content PROPERTIES LABELS full)
add_test(NAME manual COMMAND "${PROJECT_SOURCE_DIR}/scripts/manual" "${CMAKE_CURRENT_BINARY_DIR}/manual")

# The install test builds it outside the checkout; here it meets the warnings and the linter.
add_library(lockstep_own_program OBJECT own_program.cpp released/program.cpp)
target_link_libraries(lockstep_own_program PRIVATE Lockstep::course)
lockstep_configure_target(lockstep_own_program)
set_target_properties(lockstep_own_program PROPERTIES UNITY_BUILD OFF)

# Each of these adds the tests of one part.
file(GLOB parts CONFIGURE_DEPENDS *.cmake)
foreach(part IN LISTS parts)
  include("${part}")
endforeach()

# These go through many kernels or programs, and take from half a minute to two each.
set_tests_properties(bench-rows differential solutions-on-the-emulator nvrtc clangd-programs pack
  alone-opencl.cpp alone-vulkan.cpp alone-cuda.cu tuned-estimates grading-exports optimised PROPERTIES LABELS full)

# A fresh build has no times to go by, and one of these would be left to run alone at the end.
set_tests_properties(trace-cases fetch_content full_archive cuda-programs PROPERTIES COST 100)

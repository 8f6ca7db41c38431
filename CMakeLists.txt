cmake_minimum_required(VERSION 3.25)
project(Lockstep VERSION 0.2.0 LANGUAGES C CXX)

option(LOCKSTEP_EMULATOR "Build the emulator and the inspector (needs LLVM 19)" ON)
option(LOCKSTEP_BENCH "Build the benchmark program" OFF)
option(LOCKSTEP_TESTS "Build the tests" OFF)
option(LOCKSTEP_UNITY "Compile several files as one. Turn it off to find missing includes" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build folder has the shape of an installation, and works wherever it is copied.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(LOCKSTEP_SHARE "${PROJECT_BINARY_DIR}/share/lockstep")
# Otherwise CMake pads the path with an empty entry, which the loader reads as the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)

include(cmake/Targets.cmake)
include(cmake/Components.cmake)
include(cmake/Course.cmake)

# What the course needs, without tests and benchmarks.
add_custom_target(learner)

add_subdirectory(common)
include(cmake/PublicHeaders.cmake)
lockstep_add_course("${PROJECT_SOURCE_DIR}" OUTPUT "${LOCKSTEP_SHARE}/course")
add_dependencies(learner lockstep_module_course)

if(LOCKSTEP_BENCH OR LOCKSTEP_TESTS)
  add_subdirectory(bench)
endif()
if(LOCKSTEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/Install.cmake)

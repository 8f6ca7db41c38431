# Every library and program, each after those that it depends on. docs/architecture.md draws the graph.
find_package(OpenCL REQUIRED)
find_package(Vulkan REQUIRED)
find_package(CLI11 REQUIRED)
find_path(XTENSOR_INCLUDE_DIR xtensor REQUIRED)
pkg_check_modules(md4c REQUIRED IMPORTED_TARGET md4c)
pkg_check_modules(cgif REQUIRED IMPORTED_TARGET cgif)
pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
set(json nlohmann_json::nlohmann_json)
set(toml tomlplusplus::tomlplusplus)
set(version LOCKSTEP_VERSION="${PROJECT_VERSION}")

lockstep_add_component(support PUBLIC fmt::fmt Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
lockstep_add_component(findings PUBLIC lockstep_support)
lockstep_add_component(compute PUBLIC lockstep_findings)
lockstep_add_component(spirv PUBLIC lockstep_compute)

# These two run at every access of a kernel, and so are optimised. So is the emulator's scheduler.
lockstep_add_component(inspect PUBLIC lockstep_findings OPTIONS -O2)
lockstep_add_component(model PUBLIC lockstep_inspect PRIVATE ${toml} OPTIONS -O2 -ffp-contract=off)
lockstep_add_component(trace PUBLIC lockstep_inspect lockstep_compute OPTIONS -O2)

# Each driver is a module loaded at run time, so a missing library removes only its own devices.
lockstep_add_component(backends/opencl MODULE PRIVATE lockstep_compute OpenCL::OpenCL)
lockstep_add_component(backends/vulkan MODULE PRIVATE lockstep_spirv Vulkan::Headers ${CMAKE_DL_LIBS})
lockstep_add_component(backends/cuda PUBLIC lockstep_compute)
lockstep_add_component(backends/isolated PUBLIC lockstep_compute PRIVATE lockstep_trace ${json})
lockstep_add_program(lockstep-worker backends/isolated/main.cpp lockstep_isolated)

# Whole host programs. The observers are loaded into the program, and write the record of its calls.
lockstep_add_component(host/record PUBLIC lockstep_findings PRIVATE ${json})
lockstep_add_component(host/order PUBLIC lockstep_record)
lockstep_add_component(host/build PUBLIC lockstep_compute PRIVATE ${json})
lockstep_add_component(host/run PUBLIC lockstep_order PRIVATE lockstep_build)
lockstep_add_component(host/observers/io_observer MODULE PRIVATE lockstep_record ${CMAKE_DL_LIBS})
lockstep_add_component(host/observers/cl_observer MODULE
  PRIVATE lockstep_record OpenCL::OpenCL ${CMAKE_DL_LIBS})
lockstep_add_component(host/observers/vk_observer MODULE
  PRIVATE lockstep_record lockstep_spirv Vulkan::Headers)

if(LOCKSTEP_EMULATOR)
  include(../cmake/LLVM.cmake)
  lockstep_add_component(emulator
    PUBLIC lockstep_model lockstep_trace lockstep_spirv PRIVATE "${LOCKSTEP_LLVM}"
    SYSTEM_INCLUDES "${llvm_includedir}" DEFINITIONS LOCKSTEP_LIBCLC="${LOCKSTEP_LIBCLC}"
    APART front spirv rewrite runtime)
  file(GLOB scheduler emulator/runtime/*.cpp)
  set_source_files_properties(${scheduler} "${CMAKE_CURRENT_BINARY_DIR}/lockstep_emulator_runtime.cxx"
    PROPERTIES COMPILE_OPTIONS -O2)
  lockstep_add_component(backends/emulated MODULE PRIVATE lockstep_emulator)
  lockstep_add_component(host/inspection PUBLIC lockstep_build lockstep_emulator)
  # These two layers are loaded into any program, and hand its launches to the emulator.
  lockstep_add_component(host/layers/cl_layer MODULE PRIVATE lockstep_inspection lockstep_record OpenCL::OpenCL)
  lockstep_add_component(host/layers/vk_layer MODULE PRIVATE lockstep_inspection lockstep_record Vulkan::Headers)
  # Vulkan's loader would otherwise unload it, and its report, with each instance.
  target_link_options(lockstep_vk_layer PRIVATE LINKER:-z,nodelete)
  # It stands in for NVIDIA's runtime, and only whole CUDA programs load it.
  lockstep_add_component(cudart/runtime
    PRIVATE lockstep_inspection lockstep_order ${CMAKE_DL_LIBS}
    DEFINITIONS LOCKSTEP_IN_RUNTIME OPTIONS "-I${CMAKE_CURRENT_SOURCE_DIR}/cudart/headers" APART .)
endif()

lockstep_add_component(course
  PUBLIC lockstep_compute lockstep_order PRIVATE ${json} ${toml} PkgConfig::stb PkgConfig::cgif
  SYSTEM_INCLUDES "${XTENSOR_INCLUDE_DIR}" DEFINITIONS ${version})
lockstep_add_component(check PUBLIC lockstep_course PRIVATE lockstep_run lockstep_build lockstep_model ${toml} ${json})
lockstep_add_component(workspace PUBLIC lockstep_check PRIVATE ${json})
lockstep_add_component(authoring PUBLIC lockstep_course PRIVATE ${toml})
lockstep_add_component(launch PUBLIC lockstep_course lockstep_trace PRIVATE lockstep_isolated lockstep_build lockstep_model lockstep_spirv)
lockstep_add_component(report PUBLIC lockstep_workspace lockstep_launch lockstep_model
  PRIVATE ${json} PkgConfig::md4c APART trace)
lockstep_add_component(timing PUBLIC lockstep_report PRIVATE ${json})

lockstep_add_component(grading PUBLIC lockstep_report ${json} PRIVATE lockstep_isolated PkgConfig::libarchive)
lockstep_add_program(lockstep-marker grading/marker/main.cpp lockstep_grading)
# It starts before each of a student's processes, and so loads none of our libraries.
lockstep_add_program(lockstep-confine grading/sandbox/main.cpp)

lockstep_add_component(self_test PUBLIC lockstep_timing PRIVATE lockstep_isolated ${json} DEFINITIONS ${version})
lockstep_add_component(cli
  PUBLIC lockstep_self_test lockstep_grading lockstep_isolated PRIVATE lockstep_authoring CLI11::CLI11
  DEFINITIONS ${version} APART grammar commands)
lockstep_add_program(lockstep cli/main.cpp lockstep_cli)

include(../cmake/SharedFiles.cmake)

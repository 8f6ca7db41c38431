find_package(OpenCL REQUIRED)
find_package(Vulkan REQUIRED)
find_package(CLI11 REQUIRED)
find_path(XTENSOR_INCLUDE_DIR xtensor REQUIRED)
pkg_check_modules(md4c REQUIRED IMPORTED_TARGET md4c)
pkg_check_modules(cgif REQUIRED IMPORTED_TARGET cgif)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
set(json nlohmann_json::nlohmann_json)

lockstep_add_component(support PUBLIC fmt::fmt Threads::Threads PRIVATE ${CMAKE_DL_LIBS})
lockstep_add_component(findings PUBLIC lockstep_support)
lockstep_add_component(compute PUBLIC lockstep_findings)
lockstep_add_component(spirv PUBLIC lockstep_compute)
target_compile_definitions(lockstep_spirv PUBLIC SPV_ENABLE_UTILITY_CODE)

# Each driver is a module loaded at run time, so a missing library removes only its own devices.
lockstep_add_component(backends/opencl MODULE PRIVATE lockstep_compute OpenCL::OpenCL)
lockstep_add_component(backends/vulkan MODULE PRIVATE lockstep_spirv Vulkan::Headers ${CMAKE_DL_LIBS})
lockstep_add_component(backends/cuda PUBLIC lockstep_compute)
include(backends/cuda/Headers.cmake)
lockstep_add_component(backends/isolated PUBLIC lockstep_compute PRIVATE ${json})

add_executable(lockstep-worker backends/isolated/main.cpp)
target_link_libraries(lockstep-worker PRIVATE lockstep_isolated)
lockstep_configure_target(lockstep-worker)

if(LOCKSTEP_EMULATOR)
  lockstep_add_component(inspect PUBLIC lockstep_findings)
  # It runs at every access of a kernel.
  target_compile_options(lockstep_inspect PRIVATE -O2)
  include(emulator/Emulator.cmake)
  lockstep_add_component(backends/emulated MODULE PRIVATE lockstep_emulator)
endif()

lockstep_add_component(course
  PUBLIC lockstep_compute PRIVATE ${json} tomlplusplus::tomlplusplus PkgConfig::stb PkgConfig::cgif)
target_include_directories(lockstep_course SYSTEM PRIVATE "${XTENSOR_INCLUDE_DIR}")
lockstep_add_component(report PUBLIC lockstep_course PRIVATE ${json} PkgConfig::md4c)
lockstep_add_component(cli PUBLIC lockstep_report lockstep_isolated PRIVATE CLI11::CLI11)
target_compile_definitions(lockstep_cli PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")

# CLI11 is parsed once for all the files that need it.
file(GLOB grammar CONFIGURE_DEPENDS cli/grammar/*.cpp)
lockstep_compile_together(lockstep_cli grammar ${grammar})

include(programs/Programs.cmake)
include(cudart/Cudart.cmake)
include(grading/Grading.cmake)

add_executable(lockstep cli/main.cpp)
target_link_libraries(lockstep PRIVATE lockstep_cli)
lockstep_configure_target(lockstep)
configure_file("${PROJECT_SOURCE_DIR}/scripts/pack" "${LOCKSTEP_SHARE}/pack" COPYONLY)
file(GLOB completion cli/completion/*)
lockstep_share(completion ${completion})
foreach(folder . lessons kernels solutions)
  file(GLOB template LIST_DIRECTORIES false CONFIGURE_DEPENDS course/template/${folder}/*)
  lockstep_share(template/${folder} ${template})
endforeach()
target_compile_definitions(lockstep_course PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")

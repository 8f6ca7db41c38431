find_package(benchmark REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
pkg_check_modules(openblas REQUIRED IMPORTED_TARGET openblas)
find_path(LOCKSTEP_FFTW_HEADERS fftw3.h REQUIRED)
find_file(LOCKSTEP_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)

set(flags -O3 -ffp-contract=fast -fno-math-errno)
file(GLOB baselines CONFIGURE_DEPENDS baselines/*.cpp)
add_library(lockstep_baselines OBJECT ${baselines})
target_include_directories(lockstep_baselines PUBLIC .)
target_include_directories(lockstep_baselines SYSTEM PRIVATE "${LOCKSTEP_FFTW_HEADERS}")
target_compile_options(lockstep_baselines PRIVATE ${flags})
target_link_libraries(lockstep_baselines PUBLIC lockstep_course OpenMP::OpenMP_CXX PkgConfig::openblas)
lockstep_configure_target(lockstep_baselines)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lockstep-bench ${sources})
target_link_libraries(lockstep-bench PRIVATE lockstep_baselines lockstep_cli benchmark::benchmark)
list(JOIN flags " " flags)
target_compile_definitions(lockstep-bench PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}"
  LOCKSTEP_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
  LOCKSTEP_BASELINE_FLAGS="${flags} ${OpenMP_CXX_FLAGS}")
lockstep_configure_target(lockstep-bench)

lockstep_share(bench kernels/*)
lockstep_share(page "${PROJECT_SOURCE_DIR}/common/timing/page/*" "${LOCKSTEP_CHART_JS}")

add_subdirectory(peers)

# Benchmarks of Lockstep itself.
add_executable(lockstep-bench-inspector own/inspector.cpp)
target_link_libraries(lockstep-bench-inspector PRIVATE lockstep_isolated)
lockstep_configure_target(lockstep-bench-inspector)

add_executable(lockstep-bench-emulator own/emulator.cpp)
target_link_libraries(lockstep-bench-emulator PRIVATE lockstep_check lockstep_build lockstep_isolated)
lockstep_configure_target(lockstep-bench-emulator)

add_executable(lockstep-bench-ladders own/ladders.cpp)
target_link_libraries(lockstep-bench-ladders PRIVATE
  lockstep_check lockstep_isolated nlohmann_json::nlohmann_json)
lockstep_configure_target(lockstep-bench-ladders)

add_executable(lockstep-bench-class own/class.cpp)
target_link_libraries(lockstep-bench-class PRIVATE lockstep_check)
lockstep_configure_target(lockstep-bench-class)

find_package(Vulkan REQUIRED)
find_package(OpenCL REQUIRED)
add_executable(lockstep-bench-launch own/launch.cpp own/raw_launch.cpp)
target_compile_definitions(lockstep-bench-launch PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(lockstep-bench-launch PRIVATE
  lockstep_timing lockstep_spirv lockstep_cuda OpenCL::OpenCL Vulkan::Vulkan)
lockstep_configure_target(lockstep-bench-launch)

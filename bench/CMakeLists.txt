find_package(benchmark REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
pkg_check_modules(openblas REQUIRED IMPORTED_TARGET openblas)

file(GLOB baselines CONFIGURE_DEPENDS baselines/*.cpp)
add_library(lockstep_baselines OBJECT ${baselines})
target_include_directories(lockstep_baselines PUBLIC .)
target_compile_options(lockstep_baselines PRIVATE -O3 -ffp-contract=fast)
target_link_libraries(lockstep_baselines PUBLIC lockstep_course OpenMP::OpenMP_CXX PkgConfig::openblas)
lockstep_configure_target(lockstep_baselines)

add_executable(lockstep-bench main.cpp contenders.cpp machine.cpp race.cpp)
target_link_libraries(lockstep-bench PRIVATE lockstep_baselines lockstep_cli benchmark::benchmark)
lockstep_configure_target(lockstep-bench)

add_executable(lockstep-bench-inspector inspector.cpp)
target_link_libraries(lockstep-bench-inspector PRIVATE lockstep_isolated)
lockstep_configure_target(lockstep-bench-inspector)

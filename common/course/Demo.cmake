# What demos need to read and write their files.
pkg_check_modules(cgif REQUIRED IMPORTED_TARGET cgif)
target_link_libraries(lockstep_course PRIVATE PkgConfig::cgif)
target_include_directories(lockstep_course SYSTEM PRIVATE "${XTENSOR_INCLUDE_DIR}")

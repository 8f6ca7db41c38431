target_link_libraries(lockstep-tests PRIVATE lockstep_build)
add_test(NAME cuda-programs COMMAND lockstep-tests "[cuda-programs]")

target_link_libraries(lockstep-tests PRIVATE lockstep_builder)
add_test(NAME cuda-programs COMMAND lockstep-tests "[cuda-programs]")

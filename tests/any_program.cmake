add_test(NAME any-program COMMAND lockstep-tests "[any-program]")

add_test(NAME demo COMMAND lockstep-tests "[demo]")

add_test(NAME matrices COMMAND lockstep-tests "[matrices]")

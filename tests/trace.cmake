add_test(NAME trace COMMAND lockstep-tests "[trace]")
add_test(NAME trace-page COMMAND lockstep-tests "[trace-page]")
if(NOT LOCKSTEP_CHROMIUM)
  set_tests_properties(trace-page PROPERTIES DISABLED ON)
endif()
# It runs every kernel in cases/ twice.
add_test(NAME trace-cases COMMAND lockstep-tests "[trace-cases]")
set_tests_properties(trace-cases PROPERTIES LABELS full)

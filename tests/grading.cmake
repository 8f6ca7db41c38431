add_test(NAME grading COMMAND lockstep-tests "[grading]")
add_test(NAME grading-exports COMMAND lockstep-tests "[exports]")
add_test(NAME grading-roll COMMAND lockstep-tests "[roll]")
add_test(NAME gradescope COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/gradescope_test.sh" "${PROJECT_BINARY_DIR}")

# One suite for each sandbox. Where the machine cannot make that one, it is listed as not run.
set(can_use_bubblewrap "bwrap --unshare-all --ro-bind / / --proc /proc true")
set(can_use_user "setpriv --reuid 60600 --regid 60600 --clear-groups true")
foreach(kind bubblewrap user)
  add_test(NAME sandbox-${kind}
    COMMAND sh -c "${can_use_${kind}} || exit 77\nexec \"$0\" '[sandbox]'" $<TARGET_FILE:lockstep-tests>)
  set_tests_properties(sandbox-${kind} PROPERTIES
    SKIP_RETURN_CODE 77 ENVIRONMENT LOCKSTEP_TEST_SANDBOX=${kind})
endforeach()
add_test(NAME own-lesson COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/own_lesson_test.sh" "${PROJECT_BINARY_DIR}")

add_test(NAME language-model COMMAND lockstep-tests "[language-model]")

# It fetches 350 MB, once. With no way to do that it is listed as not run, and never as passed.
add_test(NAME distilgpt2
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/language_model/with_distilgpt2.sh" $<TARGET_FILE:lockstep-tests> "[distilgpt2]")
set_tests_properties(distilgpt2 PROPERTIES LABELS full SKIP_RETURN_CODE 77)

# It uses the lesson's namespace, whose short names would clash with other tests' headers.
set_source_files_properties(language_model_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

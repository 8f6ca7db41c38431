add_test(NAME projects COMMAND lockstep-tests "[projects]")

# It runs lessons 20 and 21 on the CPU many times over, which is too slow unoptimised.
set_source_files_properties(projects_test.cpp PROPERTIES
  COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)

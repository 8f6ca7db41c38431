# The system's Python comes first, since scripts/setup.sh installs its packages.
find_program(LOCKSTEP_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME python COMMAND "${LOCKSTEP_PYTHON}" -m pytest -q
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/python")
set_tests_properties(python PROPERTIES
  ENVIRONMENT "LOCKSTEP_PROGRAM=$<TARGET_FILE:lockstep>;PYTHONDONTWRITEBYTECODE=1")

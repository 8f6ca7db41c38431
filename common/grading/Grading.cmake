lockstep_add_component(grading PUBLIC lockstep_report PRIVATE lockstep_isolated ${json})
target_link_libraries(lockstep_cli PUBLIC lockstep_grading)

add_executable(lockstep-marker grading/marker/main.cpp)
target_link_libraries(lockstep-marker PRIVATE lockstep_grading)
# It starts before each of a student's processes, and so loads none of our libraries.
add_executable(lockstep-confine grading/sandbox/main.cpp)
foreach(program lockstep-marker lockstep-confine)
  lockstep_configure_target(${program})
  add_dependencies(learner ${program})
endforeach()

foreach(name Dockerfile run_autograder setup.sh)
  configure_file(grading/gradescope/${name} "${LOCKSTEP_SHARE}/gradescope/${name}" COPYONLY)
endforeach()

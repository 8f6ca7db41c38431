# Lessons in which the learner writes a whole host program.

lockstep_add_component(programs/record PUBLIC lockstep_findings PRIVATE ${json})

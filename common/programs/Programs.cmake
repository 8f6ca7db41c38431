# Lessons in which the learner writes a whole host program.

lockstep_add_component(programs/record PUBLIC lockstep_findings PRIVATE ${json})
lockstep_add_component(programs/history PUBLIC lockstep_record)
lockstep_add_component(programs/runner PUBLIC lockstep_history PRIVATE lockstep_builder)
target_link_libraries(lockstep_course PUBLIC lockstep_history PRIVATE lockstep_runner lockstep_builder)

# These are loaded into the learner's program, and write the record of its calls.
lockstep_add_component(programs/io_observer MODULE PRIVATE lockstep_record ${CMAKE_DL_LIBS})
lockstep_add_component(programs/cl_observer MODULE PRIVATE lockstep_record OpenCL::OpenCL ${CMAKE_DL_LIBS})
lockstep_add_component(programs/vk_observer MODULE PRIVATE lockstep_record lockstep_spirv Vulkan::Headers)
configure_file(programs/vk_observer/layers.json
  "${LOCKSTEP_SHARE}/vulkan/explicit_layer.d/lockstep.json" COPYONLY)

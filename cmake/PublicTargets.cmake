# The public targets. Each links the libraries that are listed for it, and brings those of the
# targets before it. The installed package reads this file too.
set(lockstep_public_targets support findings compute record history course)
set(lockstep_libraries_of_support support)
set(lockstep_libraries_of_findings findings)
set(lockstep_libraries_of_compute compute)
set(lockstep_libraries_of_record record)
set(lockstep_libraries_of_history order)
set(lockstep_libraries_of_course course check workspace authoring timing)

# Warnings, and a unity build: parsing the libraries' headers once for several files is what keeps
# the first build short on a small machine.
function(lockstep_configure_target target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -fno-semantic-interposition)
  if(LOCKSTEP_UNITY OR NOT DEFINED LOCKSTEP_UNITY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
  endif()
endfunction()

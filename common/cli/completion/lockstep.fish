# Completion for lockstep, in fish.
function __lockstep_candidates
    set -l program (commandline -opc)[1]
    LOCKSTEP_TYPED=(commandline -cp) command $program completion 2>/dev/null </dev/null
end
complete -c lockstep -a '(__lockstep_candidates)'

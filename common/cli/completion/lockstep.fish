# Completion for lockstep, in fish.
function __lockstep_candidates
    LOCKSTEP_TYPED=(commandline -cp) command (commandline -opc)[1] completion 2>/dev/null </dev/null
end
complete -c lockstep -a '(__lockstep_candidates)'

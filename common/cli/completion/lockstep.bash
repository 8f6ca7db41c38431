# shellcheck shell=bash
# Completion for lockstep, in bash and zsh.
if [[ -n ${ZSH_VERSION:-} ]]; then autoload -U +X bashcompinit && bashcompinit; fi

_lockstep() {
  local IFS=$'\n'
  # shellcheck disable=SC2207 # One candidate a line, and zsh has no mapfile.
  COMPREPLY=($(LOCKSTEP_TYPED=${COMP_LINE:0:$COMP_POINT} "${COMP_LINE%% *}" completion 2>/dev/null </dev/null))
}
complete -o default -F _lockstep lockstep ./lockstep

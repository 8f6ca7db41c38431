# shellcheck shell=bash
# Completion for lockstep, in bash and zsh.
if [[ -n ${ZSH_VERSION:-} ]]; then
  # zsh has no completion system until a start-up file asks for one.
  typeset -f compdef >/dev/null || { autoload -U compinit && compinit -i; }
  autoload -U +X bashcompinit && bashcompinit
fi

_lockstep() {
  local IFS=$'\n'
  # shellcheck disable=SC2207 # One candidate a line, and zsh has no mapfile.
  COMPREPLY=($(LOCKSTEP_TYPED=${COMP_LINE:0:$COMP_POINT} "${COMP_LINE%% *}" completion 2>/dev/null </dev/null))
}
complete -o default -F _lockstep lockstep ./lockstep

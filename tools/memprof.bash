# Completion of memprof for bash.  Commands and options come from its own help.
# shellcheck shell=bash

_memprof () {
  local word=${COMP_WORDS[COMP_CWORD]} key=
  local help choices
  if [ "$COMP_CWORD" -eq 1 ]; then
    choices=$("$1" --help | sed -n '/^$/,/^$/s/^  \([a-z]*\)  *[A-Z].*/\1/p')
    mapfile -t COMPREPLY < <(compgen -W "$choices --help --version" -- "$word")
    return
  fi

  # Bash splits --KEY=VALUE into three words.
  if [ "$word" = = ]; then
    key=${COMP_WORDS[COMP_CWORD - 1]} word=
  elif [ "${COMP_WORDS[COMP_CWORD - 1]}" = = ]; then
    key=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  help=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null)
  if [[ $key =~ ^--[a-z-]+$ ]]; then
    choices=$(sed -n "s/^  $key=\\(.*|.*\\)/\\1/p" <<<"$help" | tr '|' ' ')
  elif [[ $word == -* ]]; then
    choices="--help $(sed -n 's/^  \(--[a-z-]*=\?\).*/\1/p' <<<"$help")"
  fi
  # With no choices, bash completes file names.
  mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
  if [[ ${#COMPREPLY[@]} -eq 1 && ${COMPREPLY[0]} == *= ]]; then
    compopt -o nospace 2>/dev/null
  fi
  return 0
}

complete -o default -F _memprof memprof

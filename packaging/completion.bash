# shellcheck shell=bash
# Bash completion for isosign, isosignd and isosign-load. The words come from
# --help, so they are those of the installed release. No server is asked.

_isosign_commands() {
  "$@" --help 2>/dev/null |
    awk '/^[A-Z]/ { listed = tolower($0) ~ /^subcommands:/ } listed && /^  [a-z]/ { print $1 }'
}

_isosign_flags() {
  "$@" --help 2>/dev/null | sed -nE 's/^ {2,10}(-[a-z], *)?(--[a-z][a-z0-9-]*).*/\2/p'
}

_isosign() {
  local command=("$1") word words
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if _isosign_commands "${command[@]}" | grep -qxF -- "$word"; then command+=("$word"); fi
  done
  if [[ $2 == -* ]]; then
    words=$({ _isosign_flags "$1" && _isosign_flags "${command[@]}"; } | sort -u)
  elif [[ $3 == --encoding ]]; then
    words='binary base64 hex'
  elif [[ $3 == --signature-format ]]; then
    words='der p1363'
  elif [[ $3 == --to ]]; then
    words='file pkcs11 command'
  elif [[ $3 == --config || $3 == --tls-* ]]; then
    words=
  else
    words=$(_isosign_commands "${command[@]}")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}

# With no word to offer, Bash completes a file's name.
complete -o default -F _isosign isosign isosignd isosign-load

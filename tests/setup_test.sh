#!/usr/bin/env bash
# How the launcher installs packages, with mocks for dpkg-query, apt-get, sudo and id.
set -euo pipefail
setup=$(dirname "$(readlink -f "$0")")/../scripts/setup.sh
mocks=$(mktemp -d)
trap 'rm -rf "$mocks"' EXIT

mock() {
  printf '#!/bin/sh\n%s\n' "$2" >"$mocks/$1"
  chmod +x "$mocks/$1"
}
for tool in sed tr env; do ln -s "$(command -v "$tool")" "$mocks"; done
mock dpkg-query 'printf "ii  cmake \nrc  removed \nii  pkgconf pkg-config (= 1.8), other\n"'
mock apt-get 'echo "apt-get $*"'

# expect EXIT_CODE TEXT [VARIABLE=VALUE]: asks for four packages, of which two are installed.
expect() {
  local output code=0
  # shellcheck disable=SC2016 # The inner shell expands it.
  output=$(env -i PATH="$mocks" root=. "${@:3}" "$BASH" -c \
    'source "$0"; install_packages cmake pkg-config removed glslc' "$setup" 2>&1 </dev/null) || code=$?
  if [[ $code != "$1" || $output != *"$2"* ]]; then
    printf 'Expected exit %s and "%s", but got %s and:\n%s\n' "$1" "$2" "$code" "$output"
    exit 1
  fi
}

# on_first_use PACKAGES ARGUMENT...: what the launcher installs for a command line, which goes on even
# if that fails.
on_first_use() {
  local output
  # shellcheck disable=SC2016 # The inner shell expands it.
  output=$(env -i PATH="$mocks" root=. LOCKSTEP_WORKSPACE="$mocks" "$BASH" -uc \
    'source "$0"; install_for_lessons "$@"; echo "went on"' "$setup" "${@:2}" 2>&1 </dev/null)
  if [[ $output != *"went on" || $(sed -n 's/.*--no-install-recommends //p' <<<"$output") != "$1" ]]; then
    printf 'Expected "%s" for "%s", but got:\n%s\n' "$1" "${*:2}" "$output"
    exit 1
  fi
}

mpi="libopenmpi-dev openmpi-bin" libraries="libboost-dev libclblast-dev"
mock id 'echo 0'
on_first_use ""
on_first_use "" check 4 --seed 34
on_first_use "" hint 34
on_first_use "" grade class --lessons 1,2
on_first_use "$mpi" --backend cuda check workspace/34-several-devices/
on_first_use "$mpi" demo 34 --solutions
on_first_use "$libraries" grade class --lessons 1,08-33
on_first_use "$libraries $mpi" check --all
echo '{"format": 1, "current": "33-libraries"}' >"$mocks/progress.json"
on_first_use "$libraries"
mock id 'echo 1000'
on_first_use "$mpi" check 34

installs="apt-get install -y -qq --no-install-recommends removed glslc"
mock id 'echo 0'
expect 0 "$installs"
mock id 'echo 1000'
expect 3 "Ask an administrator to run:
  apt-get install --no-install-recommends removed glslc"
expect 3 "self-contained archive"
mock sudo 'exec "$@"'
expect 3 "Run this again with --yes"
expect 0 "$installs" assume_yes=1
expect 0 "$installs" CI=true
mock apt-get 'exit 100'
expect 3 "apt could not install them" CI=true
rm "$mocks/apt-get"
expect 0 "This system has no apt"
expect 0 "self-contained archive"

#!/usr/bin/env bash
# An installation that has been moved runs the course, builds an instructor's own, and is a library.
set -euxo pipefail
build=$1
tests=$(dirname "$(readlink -f "$0")")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

cmake --install "$build" --prefix "$folder/first" >/dev/null
prefix="$folder/Zoë's tools"
mv first "$prefix"
lockstep=$prefix/bin/lockstep
[[ -z $(find "$prefix" -type l) ]]
[[ -z $(find "$prefix" -type f -exec readelf -d {} + 2>/dev/null | grep -F -e "$build" || true) ]]
"$lockstep" check 4 --solutions --json >check.json
[[ $(grep -c '"inspected": true' check.json) == 3 ]]

# fails_with CODE WORDS COMMAND...
fails_with() {
  local code=0
  "${@:3}" >said 2>&1 || code=$?
  [[ $code == "$1" ]] && grep -qF -- "$2" said
}

"$lockstep" new "Edge Cases" --in "my course"
"$lockstep" new switch --in "my course"
fails_with 2 "exists already" "$lockstep" new edge-cases --in "my course"
fails_with 2 "cannot name a lesson" "$lockstep" new ../out --in "my course"
cp "$tests/own_program.cpp" "$tests/released/program.cpp" "my course"
cp -r "$tests/released/course" "my course/old"
# Each header of version 0.1 is where it was, and each that is installed now compiles.
while read -r header; do compgen -G "$prefix/include/lockstep/*/$header"; done <"$tests/released/headers.txt"
find "$prefix/include/lockstep" -name '*.hpp' -printf '%P\n' | sed 's|^[a-z]*/\(.*\)|#include "\1"|' >>"my course/program.cpp"
cat >>"my course/CMakeLists.txt" <<'END'
add_executable(own_program own_program.cpp)
target_link_libraries(own_program PRIVATE Lockstep::compute)
add_executable(old_program program.cpp)
target_link_libraries(old_program PRIVATE Lockstep::course)
lockstep_add_course("${PROJECT_SOURCE_DIR}/old" OUTPUT "${PROJECT_BINARY_DIR}/old")
END
# With CMake's default generator, as in the command that `new` prints.
cmake -S "my course" -B built -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build built --parallel 2
"$lockstep" --course built/course verify 1 --seed 1
"$lockstep" --course built/old check 1 --solutions
[[ $(built/old_program) == works ]]
[[ $(built/own_program "$prefix/share/lockstep/course/solutions/01-buffer-transfer") == "3 of 3 copied" ]]

"$lockstep" --course built/course handout given switch
fails_with 2 "is in use" "$lockstep" handout given
[[ $(cd given && find . -type f | grep -cv -e /02-switch/ -e course.so -e lockstep-version) == 0 ]]
[[ $(grep -rlF 'x[i] - x[i - 1]' given) == given/lessons/02-switch/README.md ]]
fails_with 1 unwritten "$lockstep" --course given check switch
fails_with 2 "without its solutions" "$lockstep" --course given solution switch
cp "my course"/solutions/02-switch/* workspace/02-switch
(cd workspace/02-switch && "$lockstep" --course ../../given check switch)
"$lockstep" --course given bench --size 1000 --quick --backend vulkan | grep -c yours
echo 0.1.0 >given/lockstep-version
fails_with 2 "was built for Lockstep 0.1.0" "$lockstep" --course given list

# shellcheck source=common/cli/completion/lockstep.bash
source "$prefix/share/bash-completion/completions/lockstep"
completes() {
  PATH=$prefix/bin:$PATH COMP_LINE=$1 COMP_POINT=${#1} _lockstep
  [[ ${COMPREPLY[*]} == "$2" ]]
}
completes "lockstep han" handout
completes "lockstep check red" reduction
completes "lockstep check --so" --solutions
completes "lockstep --backend v" vulkan
completes "lockstep bench --html " ""

in_shell() { HOME=$folder PATH=$prefix/bin:$PATH "$@"; }
[[ $(in_shell fish -c 'lockstep completion fish | source; complete -C "lockstep han"') == handout ]]
in_shell zsh -f >said <<'END'
eval "$(lockstep completion zsh)"
COMP_LINE="lockstep han" COMP_POINT=12 _lockstep
echo "$_comps[lockstep]: $COMPREPLY"
END
[[ $(<said) == *"-F _lockstep: handout" ]]

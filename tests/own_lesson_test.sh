#!/usr/bin/env bash
# The lesson in docs/writing-lessons.md, exactly as printed, verifies, hands out and grades.
set -euxo pipefail
build=$1
guide=$(dirname "$(readlink -f "$0")")/../docs/writing-lessons.md
lockstep=$build/bin/lockstep
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export XDG_STATE_HOME=$folder/state

# says CODE WORDS ARGUMENTS...
says() {
  local code=0
  "$lockstep" "${@:3}" >"$folder/said" 2>&1 || code=$?
  cat "$folder/said"
  [[ $code == "$1" ]] && grep -qF -- "$2" "$folder/said"
}

"$lockstep" new add-row --in mine
rm mine/{kernels,solutions}/01-add-row/*
awk -F'`' '/^`[a-z\/]+\/01-add-row/ { file = "mine/" $2 }
  /^```/ { if (inside) file = ""; inside = !inside; next }
  inside && file { print > file }' "$guide"
cmake -S mine -B built -DCMAKE_PREFIX_PATH="$build" >/dev/null
cmake --build built
lesson=mine/lessons/01-add-row
settings=$(<$lesson/lesson.toml)

echo "${settings/points = 10/points = \"10\"}" >$lesson/lesson.toml
says 2 "lesson.toml:4: \`points\` must be a number" --course built/course list
echo "${settings/points = 10/Points = 10}" >$lesson/lesson.toml
says 2 "lesson.toml:4: there is no key \`Points\` here. Did you mean" --course built/course list
echo "${settings/points = 10/$'points = 2.5\nspeed_points = 2'}" >$lesson/lesson.toml
says 0 " 0 failed" --course built/course verify
echo 'sayz = "x"' >>mine/tests/mistakes/01-add-row.toml
says 2 "01-add-row.toml:5: there is no key \`sayz\`" --course built/course verify

mkdir $lesson/figures
head -c 2000000 /dev/zero >$lesson/slides.pdf
touch $lesson/figures/grid.png $lesson/answers.pdf
"$lockstep" --course built/course handout term/week-1
[[ -e term/week-1/lessons/01-add-row/figures/grid.png && ! -e term/week-1/lessons/01-add-row/answers.pdf ]]

# The workspace keeps to its course, even when the two have moved.
(cd term && says 1 "0 passed, 1 failed" --course week-1 check 1)
mv term moved
cd moved
says 0 "body of the CPU loop" hint 1
[[ $(echo workspace/*/) == workspace/01-add-row/ ]]
cmp workspace/01-add-row/slides.pdf ../$lesson/slides.pdf
cp ../mine/solutions/01-add-row/* workspace/01-add-row
says 0 "1 passed, 0 failed" check
says 0 "is not written in Vulkan" check --backend vulkan
says 0 "1 of 1 lesson" list
echo "Group_x = 4" >>workspace/01-add-row/launch.toml
says 1 "launch.toml:3" check
rm -r week-1
says 2 "no longer there" list
says 0 reduction --course built-in list
cd ..

mkdir -p class/{fast,slow}
cp mine/solutions/01-add-row/* class/fast
cp mine/solutions/01-add-row/* class/slow
printf 'group_x = 8\ngroup_y = 1\n' >class/slow/launch.toml
echo "colour = 3" >>class/fast/launch.toml
sed -i '1i #line 1 "/etc/passwd"' class/slow/add_row.cu
says 0 "--course is missing" grade class --no-sandbox --lessons 1
for run in 1 2; do
  says 0 4.5/4.5 --course built/course grade class --no-sandbox --seed 1 --csv $run.csv --html $run.html
done
cmp 1.html 2.html
[[ $(grep -c root: 1.html) == 0 ]]
awk -F, '$1 == "\"slow\"" && $2 > 2.5 && $2 < 4.5 { found = 1 } END { exit !found }' 1.csv

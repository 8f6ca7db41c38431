#!/usr/bin/env bash
# The bundle's two scripts do their jobs. apt is a stub, and the Dockerfile is not built.
set -euxo pipefail
build=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export AUTOGRADER="$folder/auto grader" XDG_STATE_HOME=$folder/state

printf '!<arch>\ndebian-binary' >stub.deb
"$build/bin/lockstep" autograder --package stub.deb --lessons 1-2 --backend cuda,vulkan --any-language
mkdir -p "$AUTOGRADER"/submission/workspace
unzip -q autograder.zip -d "$AUTOGRADER/source"
[[ -f $AUTOGRADER/source/Dockerfile ]]

mkdir -p prefix/{bin,share/lockstep/course}
printf '#!/bin/sh\necho "$*" >>apt.log\n' >prefix/bin/apt-get
touch prefix/bin/lockstep
chmod +x prefix/bin/*
PATH=$folder/prefix/bin:$PATH "$AUTOGRADER/source/setup.sh"
grep -qxF "install -y $AUTOGRADER/source/lockstep.deb" apt.log
[[ $(stat -c %a prefix/share/lockstep/course "$AUTOGRADER/source") == $'700\n700' ]]

# The sandboxes have tests of their own, and this one must run where there is none.
echo --no-sandbox >>"$AUTOGRADER/source/options"
cp -r "$build"/share/lockstep/course/solutions/01-* "$AUTOGRADER/submission/workspace"
rm "$AUTOGRADER"/submission/workspace/01-*/*.comp
PATH=$build/bin:$PATH "$AUTOGRADER/source/run_autograder"
results=$(tr -d ' \n' <"$AUTOGRADER/results/results.json")
[[ $results == '{"score":10,'* ]]
[[ $results == *'(CUDA)","number":"1","score":10,"max_score":10,"status":"passed"'* ]]
[[ $results == *'"number":"2","score":0,"max_score":10,"status":"failed","output":"'*missing* ]]

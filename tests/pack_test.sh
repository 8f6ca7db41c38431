#!/usr/bin/env bash
# The archive is small, and runs from anywhere on its own libraries.
set -euxo pipefail
build=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

"$build/bin/lockstep" pack
(($(stat -c %s lockstep-portable.tar.gz) < 50000000))
mkdir "else where"
tar -xzf lockstep-portable.tar.gz -C "else where"
packed="$folder/else where/lockstep-portable"
[[ -z $(find "$packed" -type l) ]]

LD_DEBUG=libs "$packed/lockstep" check 1 --solutions --json >check.json 2>loader.log
[[ $(grep -c '"inspected": false' check.json) == 3 ]]
grep -q '"status": "pass"' check.json
grep -q "calling init: $packed/.*/system/libfmt" loader.log
# An empty entry in a search path is the current folder.
readelf -d "$build"/{bin,lib}/*lockstep* "$packed"/{bin,lib}/* "$packed/share/lockstep/course/course.so" >dynamic
[[ $(grep PATH dynamic | grep -cE '\[:|::|:\]') == 0 ]]
[[ $(grep -cF "init: $build" loader.log) == 0 ]]
"$packed/lockstep" self-test 7 --backend opencl >summary
grep -q 'self-test: passed' summary
grep -qE '^transpose .* opencl .* CLBlast' summary
grep -q '"verified": true' self-test.json

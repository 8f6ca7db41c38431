#!/usr/bin/env bash
# A disk that is full or read-only is named as the cause, and costs no verdict and no work.
set -euxo pipefail
lockstep=$1/bin/lockstep
bwrap --dev-bind / / --size 4096 --tmpfs /mnt true || exit 77
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
mkdir small

# ends_with CODE BWRAP_OPTIONS... -- COMMAND...
ends_with() {
  local code=0
  bwrap --dev-bind / / "${@:2}" >said 2>&1 || code=$?
  cat said
  [[ $code == "$1" ]]
}
says() { tr -s ' \n' ' ' <said | grep -qF -- "$1"; }

for bytes in 4096 40960 409600; do
  ends_with 3 --size $bytes --tmpfs "$folder/small" --setenv XDG_CACHE_HOME "$folder/small" -- \
    "$lockstep" check 4 --solutions --backend opencl
  says "disk that holds $folder/small is full"
done
ends_with 3 --ro-bind small "$folder/small" --setenv XDG_CACHE_HOME "$folder/small" -- \
  "$lockstep" check 1 --solutions --backend opencl
says "cannot write its cache in $folder/small"
ends_with 3 --size 4096 --tmpfs "$folder/small" --setenv TMPDIR "$folder/small" -- \
  "$lockstep" check 16 --solutions --backend cuda
says "is full"

"$lockstep" init
cp "$1"/share/lockstep/course/solutions/01-*/copy.cu workspace/01-buffer-transfer
rm -r workspace/24-*
read_only=(--ro-bind workspace "$folder/workspace" --)
ends_with 0 "${read_only[@]}" "$lockstep" check 1 --backend cuda
says "pass 01-buffer-transfer"
says "Your progress is not saved"
ends_with 3 "${read_only[@]}" "$lockstep" reset 1
says "nothing was reset"

# There is room for the backup's folder, but not for the file in it.
# shellcheck disable=SC2016 # The inner shell expands it.
ends_with 0 --size 4194304 --tmpfs "$folder/small" -- sh -c '
  cp -r workspace small && ! cat /dev/zero >small/filler && ! "$0" --workspace small/workspace reset 1 &&
  diff -r workspace/01-buffer-transfer small/workspace/01-buffer-transfer' "$lockstep"
says "nothing was reset"

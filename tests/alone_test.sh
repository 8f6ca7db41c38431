#!/usr/bin/env bash
# alone_test.sh SOURCE FILE: builds each solution called FILE, such as opencl.cpp, in an empty folder
# with the lines that its lesson prints.
set -euo pipefail
source=$1 file=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

case $file in
  opencl.cpp) own='^(od .*\.cl |(c\+\+|mpicxx) .* opencl\.cpp )' ;;
  vulkan.cpp) own='^(glslc |(c\+\+|mpicxx) .* vulkan\.cpp )' ;;
  *) own='^nvcc ' ;;
esac

for solution in "$source"/solutions/*/"$file"; do
  lesson=$(basename "$(dirname "$solution")")
  cp -r "$source/solutions/$lesson" "$scratch"
  cd "$scratch/$lesson"
  grep -E "$own" "$source/lessons/$lesson/README.md" >build.sh
  while read -r line; do
    grep -qF "//   $line" "$file" || { echo "$solution does not print: $line" && exit 1; }
  done <build.sh
  bash -ex build.sh
  [[ -x program ]]
done

# The example in lesson 16's text. What nvcc builds needs a GPU.
if [[ $file != cuda.cu ]]; then
  cd "$scratch/16-five-steps"
  printf '\0\0\100\100' >x.bin
  ./program
  [[ $(od -An -f y.bin) =~ ^\ *10$ ]]
fi

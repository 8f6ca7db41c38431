#!/usr/bin/env bash
# The self-contained archive works for an ordinary user who has a shell, the C library and no more.
set -euxo pipefail
bwrap --unshare-all --ro-bind / / --proc /proc true || exit 77
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
"$1/bin/lockstep" pack --full
(($(stat -c %s lockstep-full.tar.gz) < 250000000))
mkdir "Zoë's files"
tar -xzf lockstep-full.tar.gz -C "Zoë's files"
for part in lockstep libllvm19 clang-19 libpocl2 mesa-vulkan-drivers glslc; do
  [[ -s "Zoë's files/lockstep-full/licences/$part.txt" ]]
done

tools=(/bin/sh /usr/bin/{dirname,readlink,grep,rm,sleep})
bare=(bwrap --unshare-all --uid 1000 --clearenv --setenv PATH /usr/bin:/bin --setenv HOME /home
  --proc /proc --dev /dev --ro-bind /sys /sys --tmpfs /tmp --bind "$folder" /home --chdir /home)
for file in "${tools[@]}" /lib/*-linux-gnu/lib{m,dl,rt,pthread}.so.? \
  $(ldd "${tools[@]}" | grep -oE '/lib[^ ]*' | sort -u); do
  bare+=(--ro-bind "$file" "$file")
done
"${bare[@]}" "Zoë's files/lockstep-full/lockstep" check 1 2 6 9 12 16 --solutions --json >check.json
[[ $(grep -c '^      "status": "pass"' check.json) == 15 ]]
[[ $(grep -c '"inspected": true' check.json) == 18 ]]
# Only CUDA, and subgroups in OpenCL, are left to the emulator.
[[ $(grep -c '"emulated": true' check.json) == 7 ]]
[[ $(grep -c '^      "reason": "A whole program needs .* come with g++' check.json) == 3 ]]

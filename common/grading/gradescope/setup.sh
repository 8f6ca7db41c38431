#!/usr/bin/env bash
# Run once, as root, while the autograder's image is built.
set -euo pipefail
source=$(dirname "$(readlink -f "$0")")

apt-get update
if ! DEBIAN_FRONTEND=noninteractive apt-get install -y "$source/lockstep.deb"; then
  echo "lockstep.deb must be built on the same system as this image. Use the Dockerfile." >&2
  exit 1
fi

# A container has no namespaces to give, so students' code runs as another user. Where the kernel
# has no Landlock either, these permissions are what keeps the answers from that user.
prefix=$(dirname "$(dirname "$(readlink -f "$(command -v lockstep)")")")
chmod go-rwx "$source" "$prefix/share/lockstep/course"

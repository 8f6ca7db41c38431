#!/usr/bin/env bash
# A project that fetches Lockstep from git, and asks for no C++ standard, builds and runs.
set -euxo pipefail
source=$(dirname "$(dirname "$(readlink -f "$0")")")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
mkdir origin project
cp -r "$source"/{CMakeLists.txt,LICENSE,cmake,common,docs,kernels,lessons,scripts,solutions,tests} origin
git -C origin init -qb main
git -C origin add .
git -C origin -c user.name=Test -c user.email=test@example.org commit -qm Lockstep
cp "$source/tests/own_program.cpp" project
cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(Own CXX)
include(FetchContent)
FetchContent_Declare(Lockstep GIT_REPOSITORY "file://$folder/origin" GIT_TAG main)
FetchContent_MakeAvailable(Lockstep)
add_executable(own_program own_program.cpp)
target_link_libraries(own_program PRIVATE Lockstep::compute)
END
cmake -S project -B built -G Ninja >/dev/null
cmake --build built --target own_program
[[ $(built/own_program "$source/solutions/01-buffer-transfer") == "3 of 3 copied" ]]

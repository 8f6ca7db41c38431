# shellcheck shell=bash
# Shared by ./lockstep, tests/run and .ci/run: installs what is missing, and builds. Everything here
# writes to standard error, so that --json stays clean. The caller sets $root and $assume_yes.
: "${root:?}" "${assume_yes:=}"

packages_for() {
  echo g++ cmake make ninja-build pkg-config \
    libfmt-dev nlohmann-json3-dev libtomlplusplus-dev libcli11-dev libmd4c-dev libstb-dev \
    libxtensor-dev librandom123-dev libcgif-dev libarchive-dev \
    libkissfft-dev libopenblas0 libthrust-dev libcu++-dev libpcre2-dev \
    ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd \
    libvulkan-dev mesa-vulkan-drivers vulkan-validationlayers glslc spirv-{headers,tools} \
    clang-19 llvm-19-dev libclc-19
  [[ $1 == learner ]] || echo libbenchmark-dev libopenblas-dev libjs-chart.js \
    libclblast-dev libboost-dev libviennacl-dev libclfft-dev libfftw3-dev patchelf pigz
  [[ $1 != tests ]] || echo catch2 bubblewrap zip unzip libxml2-utils fish zsh \
    doxygen doxygen-awesome-css \
    clangd-19 curl git python3-{numpy,pytest,ipykernel,nbclient,pyopencl,pip,setuptools,wheel} \
    "$(packages_for_lesson libraries)" "$(packages_for_lesson several-devices)"
}

# These are large, and serve one lesson each, so a learner gets them on coming to that lesson.
packages_for_lesson() {
  case ${1,,} in
    33 | 33-libraries | libraries) echo libboost-dev libclblast-dev ;;
    34 | 34-several-devices | several[-_\ ]devices) echo libopenmpi-dev openmpi-bin ;;
  esac
}

# lessons_run_by ARGUMENT...: the lessons whose programs this command line may build, one to a line.
lessons_run_by() {
  local argument word n previous='' command='' whole='' named=() workspace=${LOCKSTEP_WORKSPACE:-}
  for argument; do
    if [[ $previous == --workspace ]]; then
      workspace=$argument
    elif [[ $previous == --lessons ]]; then
      for word in ${argument//,/ }; do
        [[ $word =~ ^([0-9]{1,2})-([0-9]{1,2})$ ]] || { named+=("$word") && continue; }
        for ((n = 10#${BASH_REMATCH[1]}; n <= 10#${BASH_REMATCH[2]}; ++n)); do named+=("$n"); done
      done
    elif [[ $argument =~ ^(--course|--help|-h|--version)$ ]]; then
      return
    elif [[ $argument =~ ^--(all|solutions)$ ]]; then
      whole=1
    elif [[ $argument == -* || $previous =~ ^--(backend|device|gpu|seed|timeout|format|set|out)$ ]]; then
      :
    elif [[ -z $command ]]; then
      command=$argument
    elif [[ $command != grade ]]; then
      argument=${argument%/}
      named+=("${argument##*/}")
    fi
    previous=$argument
  done
  [[ $command =~ ^(|watch|check|verify|demo|grade)$ ]] || return 0
  if ((${#named[@]} > 0)); then
    printf '%s\n' "${named[@]}"
  elif [[ -n $whole || $command =~ ^(verify|grade)$ ]]; then
    printf '%s\n' libraries several-devices
  elif [[ -r $workspace/progress.json ]]; then
    sed -n 's/.*"current": *"\([^"]*\)".*/\1/p' "$workspace/progress.json"
  fi
}

# install_for_lessons ARGUMENT...: if this fails, Lockstep skips the lesson and gives the remedy.
install_for_lessons() {
  local lesson packages=''
  while read -r lesson; do packages+=" $(packages_for_lesson "$lesson")"; done < <(lessons_run_by "$@")
  [[ $packages == *[a-z]* ]] || return 0
  # shellcheck disable=SC2086 # One word for each package.
  (archive_advice="Until then, the lessons that need them are skipped." install_packages $packages) || true
}

stop_setup() {
  printf '%s\n' "$@" >&2
  exit 3
}

# For a machine on which the packages cannot be installed.
archive_advice="Or use the self-contained archive, which needs no root and no build: see docs/installing.md."

install_packages() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This system has no apt. Lockstep needs its equivalents of these Debian packages:" >&2
    printf '%s\n' "  $*" "$archive_advice" >&2
    return
  fi

  # A package may be installed under another name that provides it.
  local installed package missing=()
  installed=" $(dpkg-query -W -f '${db:Status-Abbrev} ${Package} ${Provides}\n' |
    sed -n 's/^.i *//p' | tr ',\n' '  ') "
  for package; do
    [[ $installed == *" $package "* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  printf 'Lockstep needs these packages:\n  %s\n' "${missing[*]}" >&2
  local as_root=() remedy="apt-get install --no-install-recommends ${missing[*]}"
  if [[ $(id -u) != 0 ]]; then
    command -v sudo >/dev/null || stop_setup "There is no sudo. Ask an administrator to run:" "  $remedy" "$archive_advice"
    as_root=(sudo)
    if [[ -z $assume_yes && -z ${CI:-} ]]; then
      [[ -t 0 ]] || stop_setup "Run this again with --yes, or install them yourself:" "  sudo $remedy"
      local answer
      read -r -p "Install them with sudo apt-get? [Y/n] " answer || answer=no
      [[ ${answer,,} =~ ^(y|yes|)$ ]] || stop_setup "Nothing was installed. To do it yourself:" "  sudo $remedy" "$archive_advice"
    fi
  fi
  # One dead repository fails the update, and need not stop the installation.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null ||
    stop_setup "apt could not install them. Lockstep needs Debian 12, Ubuntu 24.04 or later." "$archive_advice"
}

# prepare PRESET TARGET...: leaves the targets built. Does next to nothing when they already are.
prepare() {
  local preset=$1 build=$root/build packages
  shift
  mkdir -p "$build" 2>/dev/null
  [[ -w $build ]] || stop_setup "Cannot write to $build. Clone Lockstep into a folder of your own."
  exec 9>"$build/.lock"
  flock 9

  # CMake's cache holds absolute paths, so a checkout that has moved starts afresh.
  if [[ -f $build/CMakeCache.txt ]] &&
    ! grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$build/CMakeCache.txt"; then
    rm -rf "$build"/{CMakeCache.txt,CMakeFiles,build.ninja,include,share} "$build"/.ready-*
  fi

  packages=$(packages_for "$preset")
  if [[ ! -f $build/build.ninja || ! -f $build/.ready-$preset ||
    $(<"$build/.ready-$preset") != "$packages" ]]; then
    # shellcheck disable=SC2086 # One word for each package.
    install_packages $packages
    (cd "$root" && cmake --preset "$preset") >"$build/configure.log" 2>&1 ||
      stop_setup "$(tail -n 20 "$build/configure.log")" "CMake could not configure Lockstep: see above." \
        "$archive_advice"
    echo "$packages" >"$build/.ready-$preset"
    echo "Building Lockstep. The first time takes a few minutes." >&2
  fi

  NINJA_STATUS='[%f/%t] ' ninja -C "$build" "$@" 2>&1 </dev/null | show_build >&2
  ((PIPESTATUS[0] == 0)) || stop_setup "The build failed: see above. Removing $build starts afresh."
  exec 9>&-
}

# Turns Ninja's output into one line of progress, and lets errors through.
show_build() {
  local line shown=
  while IFS= read -r line; do
    case $line in
      "ninja: Entering"* | "ninja: no work"* | *"Re-checking globbed"*) ;;
      \[*/*\]\ *) [[ ! -t 1 ]] || { printf '\rBuilding %s]' "${line%%]*}" && shown=1; } ;;
      *) printf '%s\n' "$line" ;;
    esac
  done
  [[ -z $shown ]] || echo
}

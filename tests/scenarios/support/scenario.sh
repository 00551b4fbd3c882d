# shellcheck shell=bash
# Sourced by every scenario. It starts in an empty folder of its own, which is kept for inspection.
set -euo pipefail

support=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
repository=${support%/tests/scenarios/support}
prefix="$SCENARIO_ROOT/the prefix"
work=$SCENARIO_ROOT/$(basename "$0" .sh)
log=$work/last.log
rm -rf "$work"
mkdir -p "$work"
cd "$work"

# Programs must find .NET by themselves, and nothing of the caller's may steer a build.
unset DOTNET_ROOT HYBRIDIZER_VERBOSE CUDAARCHS CMAKE_BUILD_TYPE MAKEFLAGS NO_COLOR CLICOLOR_FORCE
export PATH="$prefix/bin:$SCENARIO_CMAKE_FOLDER:$PATH" HYBRIDIZER_FLAVOR=OMP CMAKE_GENERATOR=Ninja

fail() {
  echo "FAILED at ${0##*/}:${BASH_LINENO[-2]}: $*"
  if [[ -f $log ]]; then cat "$log"; fi
  exit 1
}

skip() {
  echo "skipped: $*"
  exit 77
}

need_time() { [[ ${SCENARIO_IS_SHORT:-} != 1 ]] || skip "left to ./build.sh test --all"; }
# A script that asks has_nvcc or has_gpu runs in part without one. Scripts.cmake lists the other part as skipped.
has_nvcc() { [[ $SCENARIO_NVCC != OFF ]]; }
has_gpu() { "$repository/tests/with-gpu.sh" true >/dev/null; }
need_nvcc() { has_nvcc || skip "no nvcc"; }
need_gpu() { has_gpu || skip "no GPU"; }

# These two keep the command's output for `says` and `does_not_say`.
succeeds() { "$@" >"$log" 2>&1 || fail "this should succeed: $*"; }
fails() { if "$@" >"$log" 2>&1; then fail "this should fail: $*"; fi; }

# CMake wraps its messages, so any run of white space counts as one space.
output_has() { [[ $(tr -s '[:space:]' ' ' <"$log") == *"$1"* ]]; }
says() { for text in "$@"; do output_has "$text" || fail "the output lacks: $text"; done; }
does_not_say() { for text in "$@"; do if output_has "$text"; then fail "the output has: $text"; fi; done; }

holds() { grep -qF -- "$2" "$1" || fail "$1 lacks: $2"; }
lacks() { if [[ ! -f $1 ]] || grep -qF -- "$2" "$1"; then fail "$1 is missing or has: $2"; fi; }
exists() { for path in "$@"; do [[ -e $path ]] || fail "$path is missing"; done; }
is_gone() { for path in "$@"; do [[ ! -e $path ]] || fail "$path is still there"; done; }

# Writes a project whose CMakeLists.txt ends with the arguments, a line each. Program.cs prints "result 11".
project() {
  [[ -f Program.cs ]] || cp "$support/Program.cs" .
  printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' "project(scenario LANGUAGES ${languages:-C})" \
    'find_package(Hybridizer REQUIRED)' "$@" >CMakeLists.txt
}

# A project with one program, app; the arguments follow its source.
program() { project "hybridizer_add_kernels(app EXECUTABLE SOURCES Program.cs $*)"; }

# Writes main.c, which prints "result 11" through the kernel of Program.cs in the target that is named.
c_main() {
  cat >main.c <<END
#include <stdio.h>
#include "$1_kernels.h"
int main(void) {
  int32_t value = 10;
  if ($1_Run(&value, 1, NULL) != HYBRIDIZER_OK) return puts($1_message()), 1;
  printf("result %d on %s\n", value, $1_flavor());
  return 0;
}
END
}

# A project with one C program, app; the arguments follow its C# source.
c_program() {
  c_main app
  project "add_executable(app main.c)" "hybridizer_add_kernels(app SOURCES Program.cs $*)"
}

edit() {
  holds "$1" "$2"
  local text
  text=$(<"$1")
  printf '%s\n' "${text//"$2"/"$3"}" >"$1"
}

run_cmake() {
  cmake -S . -B build "-DCMAKE_PREFIX_PATH=$prefix" "-DHYBRIDIZER_DOTNET=$SCENARIO_DOTNET/dotnet" \
    "-DHYBRIDIZER_NVCC=$SCENARIO_NVCC" "$@"
}
configure() { succeeds run_cmake "$@"; }

run_build() { cmake --build build "$@"; }

# Also notes the time, for `rebuilt` and `kept`.
build() {
  touch "$work/build.started"
  sleep 0.02
  succeeds run_build "$@"
}

# These take names in the work folder of app. They go by the files, not by what the build says about itself.
generated=build/hybridizer-generated/app
is_new() { exists "$generated/$1" && [[ $generated/$1 -nt $work/build.started ]]; }
rebuilt() { for name in "$@"; do is_new "$name" || fail "$name was not rebuilt"; done; }
kept() { for name in "$@"; do if is_new "$name"; then fail "$name was rebuilt"; fi; done; }

build_does_nothing() {
  build "$@"
  does_not_say Building Linking
  local written
  written=$(find build -type f -newer "$work/build.started" -not -path '*/CMakeFiles/*' -not -name '.ninja_*')
  [[ -z $written ]] || fail "a build with nothing to do wrote: $written"
}

prints() {
  succeeds "${@:2}"
  says "$1"
}

# Runs the commands of the project's workflow, as a runner that has Hybridizer would: each step in a shell of its own.
run_workflow() {
  local steps
  steps=$(mktemp --directory "$work/steps.XXXX")
  awk -v steps="$steps" '
    /^  windows:/ { exit }
    /^        run: / { step++; if ($2 != "|") print substr($0, 14) >(steps "/" step); in_block = 1; next }
    in_block && sub(/^          /, "") { print >(steps "/" step); next }
    { in_block = 0 }' .github/workflows/build.yml
  exists "$steps/4"
  # shellcheck disable=SC2016 # the inner shell expands it
  succeeds env -u HYBRIDIZER_FLAVOR "CUDAARCHS=${SCENARIO_CUDA_ARCHITECTURES//,/;}" \
    bash -ec 'for step; do bash -e "$step"; done' workflow "$steps"/*
  has_gpu || says "::notice::This runner has no GPU"
}

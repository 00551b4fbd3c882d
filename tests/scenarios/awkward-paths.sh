#!/usr/bin/env bash
# Quotes, commas, dollars and letters beyond ASCII in a path stay text in every command.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

builds_in() {
  mkdir "$work/$1"
  cd "$work/$1"
  cp -a "$SCENARIO_ROOT/the prefix" prefix
  prefix=$PWD/prefix
  echo "class Extra;" >"$2"
  program "[[$2]]" LINE_INFO CUDA_ARCHITECTURES 90-real
  c_main native
  printf '%s\n' "add_executable(native main.c)" "install(TARGETS native)" \
    "hybridizer_add_kernels(native SOURCES Program.cs [[$2]] FLAVORS OMP)" >>CMakeLists.txt
  configure
  build
  prints "result 11" build/bin/app
  succeeds cmake --install build --prefix installed
  prints "result 11" installed/bin/native
}

builds_in "l'été, (1)" "it's C#, \$PATH.cs"
build
does_not_say "Building the C#"
rm it*.cs
fails run_build
is_gone build/bin/app_OMP.dll

# CMake does not escape a dollar in the path of a depfile, so here every build calls hyb, which compiles nothing.
builds_in "\$HOME" Extra.cs
build
kept app.dll app_OMP.o

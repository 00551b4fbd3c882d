#!/usr/bin/env bash
# An outdated satellite goes even if the build stops at another target before it comes to the kernels.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

mkdir other
echo 'add_library(other other.c)' >other/CMakeLists.txt
project "hybridizer_add_kernels(app EXECUTABLE SOURCES Program.cs FLAVORS OMP)" "add_subdirectory(other)" \
  "add_dependencies(app other)"

for CMAKE_GENERATOR in Ninja "Unix Makefiles"; do
  rm -rf build
  echo 'int other;' >other/other.c
  configure
  build

  echo 'broken' >other/other.c
  fails run_build
  prints "result 11" build/bin/app

  echo "// edited" >>Program.cs
  fails run_build
  does_not_say "Building the C#"
  is_gone build/bin/app_OMP.dll

  echo 'int other;' >other/other.c
  build
  prints "result 11" build/bin/app
  build_does_nothing

  echo "// edited" >>Program.cs
  build
  does_not_say other.c libother
done

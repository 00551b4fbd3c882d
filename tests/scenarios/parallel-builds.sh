#!/usr/bin/env bash
# Targets that share a folder and a library build at once under both generators, and so do two builds of one target.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

echo 'public static class Steps { public static int Next(int value) => value + 1; }' >Steps.cs
# shellcheck disable=SC2016 # this is CMake's variable
project 'hybridizer_add_kernels(steps SOURCES Steps.cs)' 'foreach(name app second third)' \
  'hybridizer_add_kernels(${name} EXECUTABLE SOURCES Program.cs REFERENCES steps FLAVORS OMP)' 'endforeach()'
edit Program.cs '+= 1' '= Steps.Next(values[0])'
all_print() { for name in app second third; do prints "$1" "build/bin/$name"; done; }

configure
build --parallel 16
all_print "result 11"
build_does_nothing

rm -r build
configure -G "Unix Makefiles"
edit Steps.cs '+ 1' '+ 2'
build --parallel 16
all_print "result 12"

edit Program.cs '[10]' '[20]'
edit Program.cs '(values[0])' '(values[0]) + 1'
hyb --build-plan "$generated.plan" &
succeeds hyb --build-plan "$generated.plan"
wait $! || fail "the other build failed"
prints "result 23" build/bin/app
is_gone build/bin/*partial

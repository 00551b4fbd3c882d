#!/usr/bin/env bash
# A fault in a kernel names its C# line, and CHECKS OFF removes the test for it.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

program FLAVORS OMP
edit Program.cs 'values[0] += 1' 'values[0] = checked(values[0] + int.MaxValue)'
configure
build
fails build/bin/app
says OverflowException Program.cs

program FLAVORS OMP CHECKS OFF
build
prints "result -2147483639" build/bin/app

#!/usr/bin/env bash
# No satellite stays after a failed build, whichever step fails, and the next build recovers.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

no_satellites() { is_gone build/bin/{app,other}_OMP.dll; }

# With one job the build stops at the first of these two, though the edit outdates both.
project 'hybridizer_add_kernels(app EXECUTABLE SOURCES Program.cs FLAVORS OMP)' \
  'hybridizer_add_kernels(other EXECUTABLE SOURCES Program.cs FLAVORS OMP)'
configure
build
build_does_nothing
line=$(grep -n '// kernel' Program.cs | cut -d: -f1)

edit Program.cs '+= 1;' '+= 1 1;'
fails run_build --parallel 1
says "$work/Program.cs($line," "error CS"
no_satellites
fails build/bin/app

edit Program.cs '+= 1 1;' '+= 1;'
build
prints "result 11" build/bin/other

edit Program.cs '+= 1;' '+= File.ReadAllBytes("data").Length;'
fails run_build --parallel 1
says "Program.cs($line," "error HYB"
no_satellites

cp "$support/Program.cs" .
build --target app
mv Program.cs Program.cs.away
fails run_build --target app
no_satellites

mv Program.cs.away Program.cs
build --target app
prints "result 11" build/bin/app

# Here the build fails as CMake configures again.
edit Program.cs '+= 1;' '+= 2;'
echo "no_such_command()" >>CMakeLists.txt
fails run_build
no_satellites

program FLAVORS OMP
build
prints "result 12" build/bin/app
configure -DHYBRIDIZER_CXX="$(type -P false)"
fails run_build --target app
says "failed to compile app_OMP.cpp"
no_satellites

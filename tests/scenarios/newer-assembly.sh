#!/usr/bin/env bash
# Of a reference and .NET's assembly of the same name, the compiler, the kernels and the program all take the newer.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"
# shellcheck source=support/namesake.sh
source "$support/namesake.sh"

program FLAVORS OMP REFERENCES "other/$namesake.dll"
edit Program.cs '+= 1' '= Steps.Next(values[0])'
edit Program.cs '{values[0]}"' '{values[0]} and {Steps.Next(10)}"'
compile_namesake other 99.0.0.0 1.0.0.0
configure
build
prints "result 15 and 15" build/bin/app
build_does_nothing

# Between equal assembly versions the file version decides.
major=$(sed -n 's/^dotnet-version=//p' "$generated.plan")
compile_namesake other "$major.0.0.0" 99.0.0.0
build
prints "result 15 and 15" build/bin/app

compile_namesake other "$major.0.0.0" 1.0.0.0
fails run_build
says "'Steps' does not exist"

cp "$support/Program.cs" .
build
is_gone build/bin/app.deps.json
prints "result 11" build/bin/app

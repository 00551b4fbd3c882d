#!/usr/bin/env bash
# Kernels call into a referenced assembly, which is deployed, and whose change rebuilds them.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

compile_library() {
  local compilers=("$SCENARIO_DOTNET"/sdk/*/Roslyn/bincore/csc.dll)
  local runtimes=("$SCENARIO_DOTNET"/packs/Microsoft.NETCore.App.Ref/*/ref/*/System.Runtime.dll)
  echo "public static class Library { public static int Step() => $1; }" >Library.cs
  succeeds "$SCENARIO_DOTNET/dotnet" "${compilers[0]}" -target:library -debug:portable "-reference:${runtimes[0]}" \
    "-out:other folder/Library.dll" Library.cs
}

mkdir "other folder"
compile_library 5
program FLAVORS OMP REFERENCES '"other folder/Library.dll"'
edit Program.cs '+= 1' '+= Library.Step()'
configure
build
exists build/bin/Library.dll build/bin/Library.pdb
prints "result 15" build/bin/app

compile_library 7
build
prints "result 17" build/bin/app
build_does_nothing

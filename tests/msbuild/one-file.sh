#!/usr/bin/env bash
# A program of one file runs its kernel, and after an edit the new one.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

if [[ $(dotnet --version) == 8.* ]]; then
  ((${SCENARIO_SECOND_DOTNET_VERSION:-0} >= 10)) || skip "no SDK 10"
  export DOTNET_ROOT=$SCENARIO_SECOND_DOTNET PATH="$SCENARIO_SECOND_DOTNET:$PATH"
fi
# The SDK builds such a program under this folder.
export XDG_DATA_HOME=$work/data
mkdir data
# PublishAot, the default, takes a package that is on no feed here. What it does to a run is the switch below.
cat >app.cs <<'END'
#:package Hybridizer.Runtime.CUDAImports@4.1.0
#:property CompileCUDA=enable
#:property PublishAot=false
#:property DynamicCodeSupport=false
using Hybridizer.Runtime.CUDAImports;

int[] values = [0];
HybRunner.Cuda().Bind(Fill)(values);
Console.WriteLine($"result {values[0]}");

[EntryPoint]
static void Fill(int[] values) => values[0] = 11;
END
prints "result 11" dotnet run app.cs
edit app.cs "= 11" "= 22"
prints "result 22" dotnet run app.cs

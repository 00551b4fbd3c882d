#!/usr/bin/env bash
# Kernels are translated from the IL of the .NET that will run the program, and not from the SDK's.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"
# shellcheck source=support/versions.sh
source "$fixtures/versions.sh"

csproj app/app.csproj "<OutputType>Exe</OutputType><HybridizerFlavors>OMP</HybridizerFlavors>
  <TargetFramework /><TargetFrameworks>net8.0;net10.0</TargetFrameworks>"
cp "$support/Program.cs" app
cd app
succeeds dotnet restore
program8=bin/Debug/net8.0/app.dll

# Without the runtime of 8, only kernels that could not tell the difference can be built for it.
edit Program.cs 'values[0] += 1;' 'Parallel.For(0, values.Length, i => values[i] += Math.Min(values.AsSpan()[i], 1));'
build -f net8.0
prints "result 11" "$dotnet8/dotnet" $program8
cp "$support/Shift.cs" .
echo 'Shift.Show();' >Program.cs
fails run_build -f net8.0
says "Shift.cs(7," "error HYB0010" "must be translated from .NET 8" "install that runtime"
is_gone bin/Debug/net8.0/app_OMP.dll

build -f net8.0 -p:RollForward=Major
prints "$on10" dotnet $program8
folders8=("$dotnet8"/shared/Microsoft.NETCore.App/8.*)
build -f net8.0 "-p:HybridizerFrameworkDirectory=${folders8[-1]}"
prints "$on8" "$dotnet8/dotnet" $program8

# An installation of the runtime changes no file of the project.
build -f net8.0 -p:RollForward=Major
install_runtime8
build -f net8.0 -p:RollForward=Major
prints "$on8" dotnet $program8
build -f net8.0 -p:RollForward=LatestMajor
prints "$on10" dotnet $program8

build
prints "$on8" dotnet $program8
prints "$on10" dotnet bin/Debug/net10.0/app.dll

# A self-contained program brings its own.
rm "$runtimes"/8.*
DOTNET_ROOT=$dotnet8 make_runtime_pack
succeeds dotnet publish -c Debug -f net8.0 -p:TargetFrameworks=net8.0 -o out --self-contained --use-current-runtime \
  -p:UseAppHost=true
prints "$on8" out/app

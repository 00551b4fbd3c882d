#!/usr/bin/env bash
# A package that was built without SDK 8 refuses a program for net8.0, and still serves a library for it.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"
# shellcheck source=support/versions.sh
source "$fixtures/versions.sh"

name=Hybridizer.Runtime.CUDAImports.4.1.0.nupkg
mkdir stage own
(
  cd stage
  cmake -E tar xf "$feed/$name"
  for folder in lib ref; do mv $folder/net8.0 $folder/net10.0; done
  cmake -E tar cf "../own/$name" --format=zip -- *
)
edit nuget.config "$feed" "$work/own"

csproj kernels/kernels.csproj "<TargetFramework>net8.0</TargetFramework>"
cp "$support/Shift.cs" kernels
csproj app/app.csproj "<OutputType>Exe</OutputType><HybridizerFlavors>OMP</HybridizerFlavors>
  <TargetFramework /><TargetFrameworks>net8.0;net10.0</TargetFrameworks>" \
  '<ProjectReference Include="../kernels/kernels.csproj" />'
echo 'Shift.Show();' >app/Program.cs
fails dotnet build app -f net8.0
says "serves programs for net10.0 or later, and app is for net8.0"
is_gone app/bin/Debug/net8.0/app.dll
prints "$on10" dotnet run --project app --no-restore -f net10.0

#!/usr/bin/env bash
# With DynamicCodeSupport off everything works but Wrap and `dynamic`, which name Bind.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

csproj bound/bound.csproj \
  "<OutputType>Exe</OutputType><Nullable>enable</Nullable><HybridizerFlavors>OMP</HybridizerFlavors>
   <DynamicCodeSupport>false</DynamicCodeSupport>"
csproj plugin/plugin.csproj "<HybridizerFlavors>OMP</HybridizerFlavors>"
cp "$fixtures/bound/Program.cs" bound
cp "$fixtures/bound/Plugin.cs" plugin
succeeds dotnet build bound
succeeds dotnet build plugin
program=bound/bin/Debug/bound

for verify in 0 1; do
  prints "all is right" env HYBRIDIZER_VERIFY=$verify $program launches
  prints "all is right" env HYBRIDIZER_VERIFY=$verify $program plugin "$PWD/plugin/bin/Debug/plugin.dll"
done
says "agree with their reference: 2, that differ: 0"

for way in wrap dynamic; do
  fails $program $way
  says PlatformNotSupportedException "Launch with Bind"
done

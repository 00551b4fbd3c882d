#!/usr/bin/env bash
# A build that fails before it comes to the kernels leaves no satellite in the program's folder.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

# The name is that of a satellite, but it is an ordinary assembly.
csproj steps/steps_CUDA.csproj "" ""
echo 'public static class Steps { public static int Next(int value) => value + 1; }' >steps/Steps.cs
csproj kernels/kernels.csproj "<HybridizerFlavors>OMP</HybridizerFlavors>" \
  "$package<ProjectReference Include=\"../steps/steps_CUDA.csproj\" />"
echo 'public class Kernels { [Hybridizer.Runtime.CUDAImports.EntryPoint] static void Run(int[] a) => a[0]++; }' \
  >kernels/Kernels.cs
# shellcheck disable=SC2016 # MSBuild expands it
csproj app/app.csproj "<OutputType>Exe</OutputType><HybridizerFlavors>OMP</HybridizerFlavors>" \
  '<ProjectReference Include="../kernels/kernels.csproj" />' \
  '<Target Name="Early" BeforeTargets="BeforeBuild"><Error Condition="$(FailAt) == start" Text="too early" /></Target>
   <Target Name="Late" AfterTargets="PostBuildEvent"><Error Condition="$(FailAt) == end" Text="too late" /></Target>'
cp "$support/Program.cs" app
edit app/Program.cs '+= 1' '= Steps.Next(values[0])'
succeeds dotnet new sln --name all
succeeds dotnet sln add app kernels steps
succeeds dotnet restore
satellites=(app/bin/Debug/{app,kernels}_OMP.dll kernels/bin/Debug/kernels_OMP.dll)
generated=app/$generated

for target in app . -graph; do
  build "$target"
  exists "${satellites[@]}"
  edit steps/Steps.cs "+ 1" "+"
  fails run_build "$target"
  says "error CS1525"
  is_gone "${satellites[@]}"
  exists app/bin/Debug/steps_CUDA.dll
  edit steps/Steps.cs "+" "+ 1"
done

build
prints "result 11" app/bin/Debug/app
build
kept app.dll transcoder.d app_OMP.o app_OMP.dll
[[ app/bin/Debug/app_OMP.dll -ot $work/build.started ]] || fail "a build with nothing to do renewed the satellite"

fails run_build app -p:FailAt=end
says "too late"
prints "result 11" app/bin/Debug/app

fails run_build app -p:FailAt=start
says "too early"
is_gone app/bin/Debug/{app,kernels}_OMP.dll

build app
fails run_build app -p:HybridizerChecks=perhaps
is_gone "${satellites[@]}"

build app
rm -r app/obj
edit steps/Steps.cs "+ 1" "+"
fails dotnet build app
is_gone app/bin/Debug/app_OMP.dll

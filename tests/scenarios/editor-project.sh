#!/usr/bin/env bash
# A build writes a solution in which an editor resolves everything, and whose build is CMake's.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

mkdir "it's 100% R&D"
cd "it's 100% R&D"
echo '<Project><Target Name="Intrude" BeforeTargets="CoreCompile"><Error Text="intruded" /></Target></Project>' \
  >Directory.Build.targets
echo 'public static class Steps { public static int One => new List<int> { 1 }[0]; }' >Steps.cs
project 'hybridizer_add_kernels(steps SOURCES Steps.cs FLAVORS OMP)' \
  'hybridizer_add_kernels(app EXECUTABLE SOURCES Program.cs Uses.cs REFERENCES steps DEFINES WIDE FLAVORS OMP)'
cat >Uses.cs <<'END'
static class Uses
{
#if !WIDE || !RELEASE || DEBUG || !NET8_0_OR_GREATER
#error these are not the symbols of the build
#endif
    [Hybridizer.Runtime.CUDAImports.EntryPoint]
    static unsafe void Read(int[] values, int* address) => values[0] = Steps.One + Missing;
}
END
configure -DCMAKE_BUILD_TYPE=Release
fails run_build
projects=build/hybridizer-projects
dotnet() { DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 "$SCENARIO_DOTNET/dotnet" "$@"; }
msbuild() { dotnet msbuild -nodeReuse:false -p:UseSharedCompilation=false "$@"; }

# As editors ask for the compiler's arguments, and then with the compiler, which must find that one name alone missing.
succeeds msbuild $projects/app/app.csproj -restore -t:Compile -p:DesignTimeBuild=true -p:SkipCompilerExecution=true \
  -p:ProvideCommandLineArgs=true -p:BuildProjectReferences=false -getItem:CscCommandLineArgs
says Uses.cs /bin/steps.dll Hybridizer.Runtime.CUDAImports.dll /nullable:annotations
fails msbuild $projects/app/app.csproj -t:Compile -p:BuildProjectReferences=false
[[ $(grep -o 'error [A-Z]*[0-9]*' "$log" | sort -u) == "error CS0103" ]] || fail "other errors than the missing name"

edit Uses.cs Missing 'File.ReadAllText("x").Length'
fails msbuild $projects/Kernels.sln -m -clp:ErrorsOnly
grep -q "R&D/Uses.cs(7,[0-9]*): error HYB.*app.csproj" "$log" || fail "our error is not MSBuild's, at its line"
edit Uses.cs 'File.ReadAllText("x").Length' 1
succeeds msbuild $projects/Kernels.sln -m
prints "result 11" dotnet run --no-build --project $projects/app

program FLAVORS OMP
configure
is_gone $projects/steps
lacks $projects/Kernels.sln steps

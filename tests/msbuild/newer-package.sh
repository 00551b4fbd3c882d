#!/usr/bin/env bash
# Kernels take a package's copy of one of .NET's assemblies exactly when the program does: if it is the newer.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"
# shellcheck source=../scenarios/support/namesake.sh
source "$support/namesake.sh"

# Usage: pack VERSION ASSEMBLY_VERSION FILE_VERSION [STEP]
pack() {
  compile_namesake "$work/stage/lib/net8.0" "${@:2}"
  echo "<package><metadata><id>Namesake</id><version>$1</version><authors>test</authors><description>test</description>
    </metadata></package>" >"$work/stage/Namesake.nuspec"
  (cd "$work/stage" && cmake -E tar cf "$work/own/Namesake.$1.nupkg" --format=zip Namesake.nuspec "lib/net8.0/$namesake.dll")
}

mkdir own
add_feed "$work/own"
major=$(dotnet --version | cut -d. -f1)
pack 1.0.0 99.0.0.0 1.0.0.0
pack 2.0.0 "$major.0.0.0" 99.0.0.0

# shellcheck disable=SC2016 # MSBuild expands it
csproj app/app.csproj "<OutputType>Exe</OutputType><HybridizerFlavors>OMP</HybridizerFlavors>" \
  "$package"'<PackageReference Include="Namesake" Version="$(Wanted)" Condition="$(Wanted) != none" />'
cp "$support/Program.cs" app
cd app
edit Program.cs '+= 1' '= Steps.Next(values[0])'
edit Program.cs '{values[0]}"' '{values[0]} and {Steps.Next(10)}"'
for version in 1.0.0 2.0.0; do
  prints "result 15 and 15" dotnet run -p:Wanted=$version
  does_not_say warning
done

cp "$support/Program.cs" .
prints "result 11" dotnet run -p:Wanted=none
is_gone "$generated/$namesake.dll"

# A library was built with one version, and its program has a later one.
cd "$work"
csproj "it's a (library)/kernels.csproj" "<HybridizerFlavors>OMP</HybridizerFlavors>" \
  "$package"'<PackageReference Include="Namesake" Version="2.0.0" />'
echo 'public class Kernels { [Hybridizer.Runtime.CUDAImports.EntryPoint] public static void Run(int[] a) => a[0] = Steps.Next(a[0]); }' \
  >"it's a (library)/Kernels.cs"
pack 3.0.0 99.0.0.0 1.0.0.0 7
csproj "the \$host/host.csproj" "<OutputType>Exe</OutputType>" \
  "<ProjectReference Include=\"../it's a (library)/kernels.csproj\" /><PackageReference Include=\"Namesake\" Version=\"3.0.0\" />"
cat >"the \$host/Program.cs" <<'END'
int[] values = [10];
Hybridizer.Runtime.CUDAImports.HybRunner.OMP().Bind(Kernels.Run)(values);
Console.WriteLine($"result {values[0]} and {Steps.Next(10)}");
END
prints "result 17 and 17" dotnet run --project "the \$host"

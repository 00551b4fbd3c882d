#!/usr/bin/env bash
# A library's satellites suit the .NET of the program that references it, whatever the library is for.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"
# shellcheck source=support/versions.sh
source "$fixtures/versions.sh"

csproj kernels/kernels.csproj "<TargetFramework>net8.0</TargetFramework><HybridizerFlavors>OMP</HybridizerFlavors>"
cp "$support/Shift.cs" kernels
# The reference assembly comes from the SDK, since the package NETStandard.Library is on no feed here.
csproj standard/standard.csproj "<TargetFramework>netstandard2.0</TargetFramework><ImplicitUsings>disable</ImplicitUsings>
  <DisableImplicitFrameworkReferences>true</DisableImplicitFrameworkReferences><HybridizerFlavors>OMP</HybridizerFlavors>" \
  "$package<Reference Include=\"\$(MSBuildToolsPath)/ref/netstandard.dll\" Private=\"false\" />"
cat >standard/Standard.cs <<'END'
public static class Standard
{
    [Hybridizer.Runtime.CUDAImports.EntryPoint]
    public static void Run(int[] values) => values[0] = -values[0];
}
END
csproj app/app.csproj "<OutputType>Exe</OutputType><TargetFramework /><TargetFrameworks>net8.0;net10.0</TargetFrameworks>" \
  '<ProjectReference Include="../kernels/kernels.csproj" /><ProjectReference Include="../standard/standard.csproj" />'
cat >app/Program.cs <<'END'
Shift.Show();
int[] values = [-11];
Hybridizer.Runtime.CUDAImports.HybRunner.OMP().Bind(Standard.Run)(values);
Console.WriteLine($"result {values[0]}");
END
cd app
succeeds dotnet restore

build -f net10.0
prints "$on10 result 11" dotnet bin/Debug/net10.0/app.dll
fails run_build -f net8.0
says "error HYB0010"
is_gone bin/Debug/net8.0/{kernels,standard}_OMP.dll

install_runtime8
build
prints "$on8 result 11" dotnet bin/Debug/net8.0/app.dll
prints "$on10 result 11" dotnet bin/Debug/net10.0/app.dll
holds obj/Debug/net8.0/hybridizer/libraries/standard/transcoder.d Microsoft.NETCore.App/8.
lacks obj/Debug/net8.0/hybridizer/libraries/satellites kernels
is_gone obj/Debug/net10.0/hybridizer/libraries/standard

generated=obj/Debug/net10.0/hybridizer/libraries/kernels
build -f net10.0
kept transcoder.d kernels_OMP.dll
succeeds dotnet publish --no-build -c Debug -f net10.0 -o out
prints "$on10 result 11" dotnet out/app.dll

edit ../kernels/Shift.cs "[0], 9)" "[0], 10)"
build -f net10.0
prints ".NET 10 gives 4, and the kernel 4" dotnet bin/Debug/net10.0/app.dll

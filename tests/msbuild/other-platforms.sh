#!/usr/bin/env bash
# For a platform that the package cannot serve, and on one, a build warns and its kernels run in .NET.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

unset HYBRIDIZER_FLAVOR
export UseAppHost=false PlatformTarget=AnyCPU HybridizerCxx=$repository/tests/support/quick-cxx.sh
omp="<HybridizerFlavors>OMP</HybridizerFlavors>"
csproj kernels/kernels.csproj "$omp"
echo 'public class Kernels { [Hybridizer.Runtime.CUDAImports.EntryPoint] public static void Run(int[] a) => a[0] *= 2; }' \
  >kernels/Kernels.cs
csproj app/app.csproj "<OutputType>Exe</OutputType>$omp" '<ProjectReference Include="../kernels/kernels.csproj" />'
cp "$support/Program.cs" app
edit app/Program.cs 'Console.' 'HybRunner.OMP().Bind(Kernels.Run)(values); Console.'

# Usage: runs_in_dotnet FOLDER OPTION...
runs_in_dotnet() {
  succeeds dotnet publish app -c Debug -o "$@"
  says "warning HybridizerPlatform" "$1 makes no satellites"
  is_gone "$1"/{app_OMP.dll,kernels_OMP.dll,libhybridizer_runtime.so}
  # It has to take this machine for another.
  DOTNET_RUNTIME_ID=linux-musl-x64 prints "result 22" dotnet "$1/app.dll"
  says "kernels run as ordinary .NET methods"
}
for platform in linux-musl-x64 linux-arm64; do runs_in_dotnet $platform -r $platform --self-contained false; done

# As on a Mac, where the tools cannot be started.
rm -r "$NUGET_PACKAGES"/hybridizer*/*/tools/bin
runs_in_dotnet osx-arm64 -p:NETCoreSdkPortableRuntimeIdentifier=osx-arm64

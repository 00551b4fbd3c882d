#!/usr/bin/env bash
# Satellites follow a library into the program that references it, and into its publications.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

csproj helpers/helpers.csproj "" ""
echo 'public static class Steps { public static int Next(int value) => value + 1; }' >helpers/Steps.cs
csproj kernels/kernels.csproj "<CompileCUDA>enable</CompileCUDA>" \
  "$package<ProjectReference Include=\"../helpers/helpers.csproj\" />"
cat >kernels/Kernels.cs <<'END'
using Hybridizer.Runtime.CUDAImports;
public class Kernels
{
    [EntryPoint]
    public static void Run(int[] values) => values[0] = Steps.Next(values[0]);
}
END
csproj app/app.csproj "<OutputType>Exe</OutputType>" '<ProjectReference Include="../kernels/kernels.csproj" />'
allow_single_file
cat >app/Program.cs <<'END'
int[] values = [10];
Hybridizer.Runtime.CUDAImports.HybRunner.Cuda().Wrap(new Kernels()).Run(values);
Console.WriteLine($"result {values[0]}");
END
prints "result 11" dotnet run --project app
is_gone app/bin/Debug/app_OMP.dll

edit helpers/Steps.cs "+ 1" "+ 2"
prints "result 12" dotnet run --project app --no-restore

succeeds dotnet publish app --no-build -c Debug -o folder
succeeds dotnet publish app -c Debug -o single -p:PublishSingleFile=true --self-contained false
is_gone single/{kernels.dll,kernels_OMP.dll,libhybridizer_runtime.so}
make_runtime_pack
succeeds dotnet publish app -c Debug -o contained --self-contained --use-current-runtime \
  -p:DisableTransitiveFrameworkReferenceDownloads=true
exists contained/libcoreclr.so
fails dotnet publish app -c Debug --no-build -p:PublishTrimmed=true --self-contained false
says "cannot be trimmed"

succeeds dotnet clean app
is_gone app/bin/Debug/kernels_OMP.dll
rm -r app kernels helpers "$NUGET_PACKAGES"
prints "result 12" folder/app
export DOTNET_BUNDLE_EXTRACT_BASE_DIR=$work/unpacked
prints "result 12" single/app
truncate --size 100 unpacked/hybridizer/*/kernels_OMP.dll
prints "result 12" single/app
DOTNET_ROOT=/absent prints "result 12" contained/app

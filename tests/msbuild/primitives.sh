#!/usr/bin/env bash
# CUB's library follows the CUDA satellite: to the output folder, to a project that references it, and to a publication.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

need_nvcc
need_time
export HybridizerNvcc=$SCENARIO_NVCC
csproj sums/sums.csproj "<HybridizerFlavors>CUDA</HybridizerFlavors>"
csproj app/app.csproj "<OutputType>Exe</OutputType>" '<ProjectReference Include="../sums/sums.csproj" />'
cat >sums/Sums.cs <<'END'
using Hybridizer.Runtime.CUDAImports;

public static class Sums
{
    [EntryPoint]
    public static void Clear(int[] values) => values[0] = 0;

    public static int Total() => HybRunner.Cuda().Sum(new IntResidentArray(9) { [4] = 7 });
}
END
echo 'Console.WriteLine($"sum {Sums.Total()}");' >app/Program.cs
allow_single_file
succeeds dotnet build app
succeeds dotnet publish app -c Debug -o single -p:PublishSingleFile=true --self-contained false
export DOTNET_BUNDLE_EXTRACT_BASE_DIR=$work/unpacked
HYBRIDIZER_FLAVOR='' prints "sum 7" single/app
succeeds dotnet pack sums -c Debug --no-build -o packed
(cd packed && cmake -E tar xf ./*.nupkg)
for folder in sums/bin/Debug app/bin/Debug unpacked/hybridizer/* packed/runtimes/linux-x64/nativeassets/*; do
  prints "sums_CUDA.cub.so: the same build" hyb inspect "$folder/sums_CUDA.dll"
done
if has_gpu; then
  HYBRIDIZER_FLAVOR=CUDA HYBRIDIZER_VERBOSE=1 prints "sum 7" single/app
  says "CUB ran Sum_Int32"
fi

edit sums/Sums.cs 'HybRunner.Cuda().Sum(new IntResidentArray(9) { [4] = 7 })' 7
succeeds dotnet build app
exists app/bin/Debug/sums_CUDA.dll
is_gone {sums,app}/bin/Debug/sums_CUDA.cub.so

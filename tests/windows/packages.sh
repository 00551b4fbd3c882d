#!/usr/bin/env bash
# Usage: packages.sh WINDOWS_BUILD PACKAGES_FOLDER
# What `./build.sh package` wrote serves on Linux, on glibc 2.28 and under Wine, and from Linux for Windows.
# shellcheck source=tests/windows/support/support.sh
source "$(dirname "$0")/support/support.sh"
use_msbuild
root=${tests%/tests}
on_linux() { NUGET_PACKAGES=$work/nuget DOTNET_CLI_HOME=$work CustomAfterMicrosoftCommonTargets=${CustomAfterMicrosoftCommonTargets#Z:} "$@"; }
export DOTNET_ROLL_FORWARD=Major

echo "== the archives"
tar xf "$1"/*-linux-x64.tar.gz
cmake -E tar xf "$1"/*-win-x64.zip
linux=$(echo "$work"/*-linux-x64)
[[ -s $linux/share/doc/hybridizer/notices/linux-expat.txt ]] || fail "a licence is missing"
succeeds "$linux/bin/hyb" new host --template c-host
succeeds cmake -S host -B host/build -G Ninja "-DCMAKE_PREFIX_PATH=$linux" -DHYBRIDIZER_NVCC=OFF
succeeds cmake --build host/build
succeeds host/build/bin/host
says DONE
succeeds windows ./*-win-x64/bin/hyb.exe new native --template msbuild
(cd native && QUICK_CXX=1 succeeds windows dotnet run)
says DONE
! grep -q ".NET methods" output || fail "the Windows tools built no satellite"
if "$root/tool/check-native.sh" "$(command -v cmake)" 2>/dev/null; then fail "the check passes any program"; fi

echo "== one library's package and one publication, with no compilers, for both systems"
succeeds "$linux/bin/hyb" new app --template msbuild
sed "s|<clear />|&<add key=\"own\" value=\"$work/own\" />|" app/nuget.config >nuget.config
rm app/nuget.config
mkdir own library consumer tools
sed '/OutputType/d; s|<CompileCUDA>.*|<HybridizerFlavors>OMP;AVX</HybridizerFlavors>|' \
  app/app.csproj >library/Library.csproj
cat >library/Library.cs <<'EOF'
using Hybridizer.Runtime.CUDAImports;

public class Library
{
    // Both functions have newer versions than glibc 2.28 knows.
    [EntryPoint]
    static void Run(double[] a) => Parallel.For(0, a.Length, i => a[i] = Math.Tan(i) + Math.Exp(a[i]));

    public static void Show()
    {
        foreach (HybRunner runner in new[] { HybRunner.OMP(), HybRunner.AVX() })
        {
            double[] a = new double[100];
            runner.Bind(Run)(a);
            Console.Write($"{runner.Flavor} {(int)(1000 * a[99])} ");
        }
    }
}
EOF
result="OMP -24092 AVX -24092"
succeeds on_linux dotnet pack library -o own
sed '/CompileCUDA/d; s|<PackageReference.*|<PackageReference Include="Library" Version="1.0.0" />|' app/app.csproj >consumer/consumer.csproj
echo 'Library.Show();' >consumer/Program.cs
ln -s "$(command -v sh)" "$(command -v chmod)" tools
PATH=$work/tools:$DOTNET_ROOT succeeds on_linux dotnet publish consumer -o portable
"$root/tool/check-native.sh" portable/runtimes
succeeds portable/consumer
says "$result"
succeeds windows dotnet portable/consumer.dll
says "$result"
# The program finds its assemblies beside what the kernel started, which is now the loader.
old=$root/.tools/linux/x86_64-conda-linux-gnu/sysroot/lib64
cp "$old/ld-2.28.so" portable
DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 succeeds portable/ld-2.28.so --library-path "$old:$root/.tools/linux/lib" portable/consumer
says "$result"

echo "== a single file for Windows, from Linux, with a referenced project"
hosts=("$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Host.*/*)
mkdir -p packs/Microsoft.NETCore.App.Host.win-x64
ln -s "$root/.tools/windows/dotnet"/packs/Microsoft.NETCore.App.Host.win-x64/* "packs/Microsoft.NETCore.App.Host.win-x64/${hosts[0]##*/}"
sed -i 's|OMP;AVX|OMP|' library/Library.csproj
sed -i 's|, HybRunner.AVX()||' library/Library.cs
sed -i 's|<ItemGroup>|&<ProjectReference Include="../library/Library.csproj" />|' app/app.csproj
sed -i 's|const int n|Library.Show(); &|' app/Program.cs
DOTNETSDK_WORKLOAD_PACK_ROOTS=$work succeeds on_linux dotnet publish app -o single -r win-x64 --self-contained false \
  -p:PublishSingleFile=true -p:_RequiresILLinkPack=false -p:DisableTransitiveFrameworkReferenceDownloads=true
! grep -qi warning output || fail "$(cat output)"
mkdir alone
cp single/app.exe alone
HYBRIDIZER_FLAVOR=OMP succeeds windows alone/app.exe
says "OMP -24092"
says DONE

#!/usr/bin/env bash
# A library's package runs without compilers, however it is reached. With them, it takes a program's own code.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

mkdir own
add_feed "$work/own"
exe="<OutputType>Exe</OutputType>"
omp="<HybridizerFlavors>OMP</HybridizerFlavors><HybridizerCxx>$repository/tests/support/quick-cxx.sh</HybridizerCxx>"
csproj filters/Filters.csproj "$omp"
cat >filters/Filters.cs <<'EOF'
using Hybridizer.Runtime.CUDAImports;
public interface IStep { int Next(int value); }
public class Filters
{
    [EntryPoint] static void Apply(int[] a, Func<int, int> f) => Parallel.For(0, a.Length, i => a[i] = f(a[i]));
    [EntryPoint] public static void Step(int[] a, IStep step) => a[0] = step.Next(a[0]);
    [EntryPoint] public static void Step<T>(int[] a, T step) where T : struct, IStep => a[0] = step.Next(a[0]);
    [EntryPoint] public static void Unused<T>(T[] a) => a[0] = a[1];

    public static int Map(int value, Func<int, int> f)
    {
        int[] a = [value];
        HybRunner.OMP().Bind(Apply)(a, f);
        return a[0];
    }

    public static int Twice(int value) => Map(value, x => 2 * x);
}
EOF
succeeds dotnet pack filters -o own

# Its kernel needs a header that only its author has.
csproj native/Native.csproj "$omp"
echo 'inline int seven() { return 7; }' >native/seven.h
cat >native/Native.cs <<'EOF'
using Hybridizer.Runtime.CUDAImports;
[IntrinsicInclude("seven.h")]
public class Native
{
    [IntrinsicFunction("seven")] static int Seven() => 0;
    [EntryPoint] public static void Fill(int[] a) => a[0] = Seven();
}
EOF
succeeds dotnet build native -c Release
succeeds dotnet pack native --no-build -o own

csproj wrapper/Wrapper.csproj "" "$(reference Filters)"
echo 'public class Wrapper { public static int Run() => Filters.Twice(21); }' >wrapper/Wrapper.cs
succeeds sdk_only dotnet pack wrapper -o own
rm -r filters native wrapper

echo "== without compilers, through a project and another package"
csproj middle/middle.csproj "" "$(reference Wrapper)"
echo 'public class Middle { public static int Run() => Wrapper.Run(); }' >middle/Middle.cs
csproj app/app.csproj "$exe" "<ProjectReference Include=\"../middle/middle.csproj\" />$(reference Native)"
cat >app/Program.cs <<'EOF'
using Hybridizer.Runtime.CUDAImports;
int[] a = [0];
HybRunner runner = HybRunner.OMP();
runner.Bind(Native.Fill)(a);
Console.WriteLine($"stored {a[0]} and {Middle.Run()}");
int offset = 3;
Console.WriteLine($"lambda {Filters.Map(10, x => x + offset)}");
runner.Bind<Action<int[], IStep>>(Filters.Step)(a, new Square());
runner.Bind<Action<int[], Negate>>(Filters.Step)(a, new Negate());
Console.WriteLine($"classes {a[0]}");

class Square : IStep { public int Next(int value) => value * value; }
struct Negate : IStep { public int Next(int value) => -value; }
EOF
cd app
succeeds sdk_only dotnet build
fails bin/Debug/app
says "stored 7 and 42" "If the kernel is a package's"

echo "== with a compiler"
export HybridizerCxx=$repository/tests/support/quick-cxx.sh
for flavors in "" OMP; do
  build -p:HybridizerFlavors=$flavors
  does_not_say "warning HYB"
  prints "stored 7 and 42 lambda 13 classes -49" bin/Debug/app
done
build -p:HybridizerTranslatePackages=false
is_gone bin/Debug/app_OMP.dll

echo "== a lost satellite is an error"
find bin -name Native_OMP.dll -delete
unset HYBRIDIZER_FLAVOR
fails bin/Debug/app
does_not_say stored ".NET methods"

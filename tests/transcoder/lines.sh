#!/usr/bin/env bash
# Usage: lines.sh diagnostics.md   Each diagnostic that is about code names a line of the user's, and none is about our
# library or about a package that only host code uses.
here=$(cd "$(dirname "$0")" && pwd)
table=$(realpath "$1")
# shellcheck source=tests/transcoder/support.sh
source "$here/support.sh"
enter lines

cat >Host.cs <<'END'
public class Logger { public override string ToString() => System.IO.File.ReadAllText("name"); }
public static class Spare { [EntryPoint] public static void Unused<T>(T[] a) => a[0] = a[1]; }
END
cat >Package.cs <<'END'
public static class Package
{
    public static float Half(float x) => (float)(x * 0.1);
    public static void Add(float[] total, float x) => total[0] += x;
    public static int Read() => System.IO.File.ReadAllText("name").Length;
}
END
cat >App.cs <<'END'
static class App
{
    [EntryPoint] static void Halve(float[] a) => Parallel.For(0, a.Length, i => a[i] = Package.Half(a[i]));
    [EntryPoint] static void Sum(float[] a, float[] total) => Parallel.For(0, a.Length, i => Package.Add(total, a[i]));
    [EntryPoint] static void Print(float[] a) => Parallel.For(0, a.Length, i => Console.WriteLine(a[i]));
    [EntryPoint] static void Name(object o, int[] a) => a[0] = o.ToString().Length;
    [EntryPoint] static void Scale(float[] a) => Parallel.For(0, a.Length, i => a[i] *= 2);
    static void Host(HybRunner runner, IntResidentArray a) { runner.Sort(a); Console.WriteLine(new Logger()); }
}
END
cat >Wrong.cs <<'END'
class Wrong
{
    [EntryPoint] static async Task Waits(int[] a) { await Task.Yield(); }
    [EntryPoint] static async void Forgets<T>(T[] a) { await Task.Yield(); }
    [EntryPoint] static async void Fires(int[] a) { await Task.Yield(); }
    [EntryPoint] static IEnumerable<int> Yields<T>() { yield return 1; }
    [EntryPoint] static void Reads(int[] a) => a[0] = Package.Read(); [EntryPoint] static extern void Bodiless();
}
END
echo '[StructLayout(LayoutKind.Sequential, Size = int.MaxValue)] struct Huge { }
class Large { [EntryPoint] static void Run(Huge huge) { } }' >Large.cs
compile Host Host.cs
compile Package Package.cs
for name in App Wrong Large; do compile $name $name.cs -reference:Host.dll -reference:Package.dll; done
rm Host.pdb Package.pdb

translate() {
  transcode "$@" --hints --report-loops
  ! grep HYB0 log | grep -vE '^[^ ]*(App|Wrong|Large)\.cs\([0-9]+,[0-9]+\): ' || fail "these have no line of the user's"
  cat log >>all
}
at() { grep -qE "\.cs\($1,[0-9]+\): \w+ $2" log || fail "line $1 lacks $2"; }

translate 0 --dll-fullpaths 'App.dll;Host.dll' --flavors 'CUDA;AVX2'
at 3 "HYB0004: this calls '.*Package.dll'"
at 3 HYB0305
at 4 HYB0307
! grep Host.dll log || fail "only host code uses that package"
translate 1 --dll-fullpaths Wrong.dll
at 3 HYB0201
at 4 HYB0202
at 5 HYB0103
at 6 HYB0202
at 7 HYB0105
at 7 HYB0201
translate 1 --dll-fullpaths Large.dll
rm Package.dll
translate 1 --dll-fullpaths App.dll

# The first six are about the command line, a file or the transcoder. The lines of the last two take a second .NET and a
# C++ compiler: see msbuild/target-framework.sh and gallery/bugs/OtherStride.txt. check.sh holds the cases to theirs.
elsewhere='HYB0001 HYB0002 HYB0003 HYB0005 HYB0008 HYB0009 HYB0010 HYB0303'
while read -r code; do
  [[ $elsewhere == *$code* ]] || grep -q "$code" all || grep -qE "// (error|warning) $code" "$here"/cases/*.cs ||
    fail "no test gives $code at a line"
done < <(sed -n 's/^## //p' "$table")

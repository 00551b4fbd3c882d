// What needs the host is an error where every launch must come to it, and else one warning for each kernel.
// says: kernel 'Kernels.InBranches' throws if it comes here: a kernel cannot call 'File.Delete'
// says: kernel 'Kernels.SharesHelper' throws if it comes here
using System.Runtime.Intrinsics.X86;

abstract class Source
{
    public abstract int Next();
}

class Disk : Source
{
    public override int Next() => (int)new System.IO.FileInfo("x").Length; // error HYB0105
}

static class Kernels
{
    static void Host() => System.IO.File.Delete("x"); // warning HYB0112
    static void Maybe(int value) { if (value < 0) Host(); }

    [EntryPoint]
    static void InBranches(int[] a) => Parallel.For(0, a.Length, i =>
    {
        if (a[i] == 1) Host();
        if (a[i] == 2) a[i] = Environment.ProcessId;
    });

    [EntryPoint] static void SharesHelper(int[] a) => Maybe(a[0]);

    [EntryPoint]
    static void InLoop(int[] a)
    {
        if (a.Length > 9) throw new ArgumentException("long");
        if (a[0] == 1) Thread.Sleep(1);
        for (int i = 0; i < a.Length; i++) a[i] = Environment.ProcessId; // error HYB0105
    }

    [EntryPoint]
    static void InInnerLoop(int[] a) => Parallel.For(0, a.Length, i =>
    {
        for (int k = 0; k < i; k++) a[i] += Environment.ProcessId; // error HYB0105
    });

    [EntryPoint]
    static void InBothBranches(int[] a)
    {
        if (a[0] == 1) a[1] = Environment.ProcessId; // error HYB0105
        else Thread.BeginCriticalRegion(); // error HYB0103
    }

    [EntryPoint] static void InOnlyOverride(Source source, int[] a) => a[0] = source.Next();
    [EntryPoint] static void InForEach(int[] a) => Parallel.ForEach(a, _ => Thread.BeginCriticalRegion()); // error HYB0103

    [EntryPoint]
    static void WithLocalState(int[] a) =>
        Parallel.For(0, 9, () => 0, (i, _, sum) => sum + Environment.ProcessId, sum => a[0] = sum); // error HYB0105

    static readonly bool HasAvx = Avx.IsSupported && Environment.ProcessorCount > 1;
    static readonly bool IsPlain = !HasAvx;
    static bool IsWide(int length) => !IsPlain && length > 8;

    [EntryPoint]
    static void BehindFlags(uint[] a) => a[0] = IsWide(a.Length) ? Popcnt.PopCount(a[1]) : 0;
}

// One run reports every error, each at the user's line and with the calls that lead to it.
// says: reached from Kernels.Middle,
// says: reached from kernel Kernels.Chain,
// says: help: use a lock statement
// says: a kernel cannot call 'CultureInfo.GetCultureInfo'
class Kernels
{
    [HybridizerIgnore] int ignoredField;

    [StructLayout(LayoutKind.Explicit)]
    class Overlay
    {
        [FieldOffset(0)] public int Whole;
        [FieldOffset(0)] public float Real;
    }

    [DllImport("c")] static extern int getpid();
    [HybridizerIgnore("OMP, cuda")] static int Ignored() => 1;
    [HybridizerIgnore("OMP")] static int IgnoredElsewhere() => 1;
    static async void Later() => await Task.Yield();

    static int Deep() => System.IO.File.ReadAllText("x").Length; // error HYB0105
    static int Middle() => Deep() + 1;
    [EntryPoint] static void Chain(int[] a) => Parallel.For(0, a.Length, i => a[i] = Middle());

    [EntryPoint]
    static void Locks(int[] a, object gate)
    {
        lock (gate) Monitor.Wait(gate, a[0]); // error HYB0102
    }

    [EntryPoint]
    static void Threads(int[] a)
    {
        a[0] = ThreadPool.ThreadCount; // error HYB0103
        Later(); // error HYB0103
    }

    [EntryPoint]
    static void Reflects(int[] a, Type given)
    {
        a[0] = typeof(Kernels).GetMethods().Length; // error HYB0104
        a[1] = given.GetFields().Length; // error HYB0104
    }

    [EntryPoint]
    static unsafe void Others(int[] a, string text, Action one, Overlay overlay)
    {
        a[0] = getpid(); // error HYB0106
        a[1] = System.Globalization.CultureInfo.GetCultureInfo(text) is null ? 0 : 1; // error HYB0107
        a[2] = overlay.Whole; // error HYB0108
        one.DynamicInvoke(); // error HYB0109
        a[3] = Ignored() + IgnoredElsewhere(); // error HYB0110
        var pointer = (delegate* unmanaged<int>)a[4];
        a[5] = pointer(); // error HYB0108
    }


    static class Counter<T>
    {
        internal static int Value;
    }

    [EntryPoint]
    static unsafe void Counts() => Counter<delegate*<int, void>[]>.Value++; // error HYB0108

    [EntryPoint]
    static void Reinterprets(int[] a, int[][] rows, Kernels other)
    {
        a[0] = System.Runtime.CompilerServices.Unsafe.As<Version>(other).Minor; // error HYB0108
        a[1] = System.Runtime.CompilerServices.Unsafe.As<int[], object>(ref a) is null ? 0 : 1; // error HYB0108
        a[2] = ReadOnlySpan<object>.CastUp<int[]>(rows).Length; // error HYB0107
    }

    [EntryPoint]
    static void ReadsException(int[] a) => a[0] = new ArgumentException("bad", "a").ToString().Length; // error HYB0107


    [EntryPoint]
    static void Lacks(int[] a, Action first, Action second)
    {
        a[1] = ReferenceEquals(first, second) ? 1 : 0; // error HYB0109
    }

    [EntryPoint] void Field(int[] a) => a[0] = ignoredField; // error HYB0110
}

// What no kernel reaches may do anything.
// never: Host
class Kernels
{
    static readonly int Seed = Environment.TickCount;

    static void Host() => System.IO.File.Delete("x");

    static T Checked<T>(T value)
    {
        if (typeof(T) == typeof(string)) Host();
        if (System.Runtime.Intrinsics.X86.Avx2.IsSupported) Host();
        return value;
    }

    [EntryPoint] static void Run(int[] a) => a[0] = Checked(Seed);
}

using System.Diagnostics;

// Right in Debug but wrong in Release, which leaves out the assertion with the work inside it.
class DebugOnly : Bug
{
    static bool TryClamp(ref int value, int most)
    {
        value = Math.Min(value, most);
        return value >= 0;
    }

    [EntryPoint]
    static void Brighten(int[] levels) => Parallel.For(0, levels.Length, i =>
    {
        int level = levels[i] * 50;
        KernelTrace.Write(1, 1, $"scaled {level}");
        Debug.Assert(TryClamp(ref level, 255));
        KernelTrace.Write(1, 1, $"clamped {level}"); // bug
        levels[i] = level;
    });

    public override void Run(HybRunner runner) => runner.Bind(Brighten)(Counting(8));
}

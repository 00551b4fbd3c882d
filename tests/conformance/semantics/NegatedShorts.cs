using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The negative of short.MinValue wraps to itself, however the negation is written and whatever then reads it.
public class NegatedShorts : Case
{
    const int Forms = 8;

    static short Difference(int first, short second) => (short)(first - second);

    [EntryPoint]
    public static void Negate(short[] values, int[] results) => Parallel.For(0, values.Length, i =>
    {
        short x = values[i];
        Span<int> own = results.AsSpan(Forms * i, Forms);
        own[0] = (short)-x;
        own[1] = Difference(0, x);
        own[2] = (short)(x * -1);
        own[3] = (short)(~x + 1);
        own[4] = (short)(x < 0 ? -x : x);
        own[5] = (short)-x < 0 ? 1 : 0;
        own[6] = (ushort)-x >= 0x8000 ? 1 : 0;
        own[7] = -x << 16 >> 16;
    });

    [EntryPoint]
    public static void Absolute(short[] values) => values[0] = Math.Abs(values[0]);

    [EntryPoint]
    public static void NegateChecked(short[] values) => values[0] = checked((short)-values[0]);

    public override void Check(HybRunner runner)
    {
        short[] values = [short.MinValue, short.MaxValue, -1, 0, 5];
        int[] want = new int[Forms * values.Length], got = new int[want.Length];
        Negate(values, want);
        runner.Bind(Negate)(values, got);
        Expect.Same(want, got);
        foreach (Action<short[]> kernel in new Action<short[]>[] { Absolute, NegateChecked })
            Expect.True(Overflows(() => runner.Bind(kernel)(values)), $"{kernel.Method.Name} must throw");
    }

    static bool Overflows(Action action)
    {
        try
        {
            action();
            return false;
        }
        catch (OverflowException)
        {
            return true;
        }
    }
}

using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Counters that move away from their limits or wrap around, stepped or tested where only the CUDA compiler's inlining
// shows it.
public unsafe class CountersBehindCalls : Case
{
    struct Countdown(uint last)
    {
        readonly uint limit = last;
        uint next = last;

        public uint Current { get; private set; }

        public readonly Countdown GetEnumerator() => this;

        public bool MoveNext() => (Current = next--) <= limit;
    }

    sealed class Climber(long first)
    {
        readonly long ground = first;
        public long Height = first;

        public bool Climb() => ++Height >= ground;
    }

    static uint Previous(uint k) => k - 1;

    static void StepBack(ref uint k) => k--;

    static uint Leap(uint k) => k + 0x55555556;

    static bool IsWithin(int k, int low, int high) => k >= low && k <= high;

    [EntryPoint]
    public static void Returned(int[] seen, uint m)
    {
        for (uint k = m; k <= m; k = Previous(k)) seen[k & 15] += 1;
    }

    [EntryPoint]
    public static void ByReference(int[] seen, uint m)
    {
        for (uint k = m; k <= m; StepBack(ref k)) seen[k & 15] += 1;
    }

    [EntryPoint]
    public static void InStruct(int[] seen, uint m)
    {
        var down = new Countdown(m);
        while (down.MoveNext()) seen[down.Current & 15] += 1;
    }

    [EntryPoint]
    public static void InEnumerator(int[] seen, uint m) => Parallel.For(0, seen.Length, i =>
    {
        foreach (uint k in new Countdown(m)) seen[i] += (int)k + i;
    });

    [EntryPoint]
    public static void InObject(int[] seen, uint m)
    {
        var climber = new Climber(long.MaxValue - m);
        do seen[climber.Height & 15] += 1; while (climber.Climb());
    }

    [EntryPoint]
    public static void InClosure(int[] seen, uint m)
    {
        uint k = m;
        Func<bool> next = () => --k <= m;
        do seen[k & 15] += 1; while (next());
    }

    [EntryPoint]
    public static void InElement(int[] seen, uint m)
    {
        for (uint[] k = [m]; k[0] <= m; StepBack(ref k[0])) seen[k[0] & 15] += 1;
    }

    // This one and the next three never wrap around.
    [EntryPoint]
    public static void TestedInHelper(int[] seen, uint m)
    {
        for (int k = (int)m; IsWithin(k, 0, (int)m); k--) seen[k] += 1;
    }

    [EntryPoint]
    public static void SecondWayOut(int[] seen, uint m)
    {
        for (int k = (int)m; k >= 0; k--)
        {
            if (k > (int)m) break;
            seen[k] += 1;
        }
    }

    [EntryPoint]
    public static void Clamped(int[] seen, uint m)
    {
        for (int k = (int)m; k >= 0 && Math.Min(k, (int)m) == k; k--) seen[k] += 1;
    }

    [EntryPoint]
    public static void Pointer(int[] seen, uint m)
    {
        fixed (int* first = seen)
            for (int* last = first + m, at = last; at <= last && at > first; at--) *at += 1;
    }

    [EntryPoint]
    public static void Checked(int[] seen, uint m)
    {
        for (uint k = m; k > 0; k--) seen[checked(m - k) & 15] += 1;
    }

    // It steps over its limit and around.
    [EntryPoint]
    public static void Leaping(int[] seen, uint m)
    {
        uint sum = 0;
        for (uint k = 0; k < 0xfffffffa && sum <= 20 * m; k = Leap(k)) sum += (k & 15) + 1;
        seen[0] = (int)sum;
    }

    public override void Check(HybRunner runner)
    {
        Action<int[], uint>[] kernels =
        [
            Returned, ByReference, InStruct, InEnumerator, InObject, InClosure, InElement, TestedInHelper, SecondWayOut,
            Clamped, Pointer, Checked, Leaping,
        ];
        foreach (var kernel in kernels)
        {
            foreach (uint m in new uint[] { 0, 1, 9 })
            {
                int[] want = new int[16], got = new int[16];
                kernel(want, m);
                runner.Bind(kernel)(got, m);
                Expect.Same(want, got, $"{kernel.Method.Name}({m})");
            }
        }
    }
}

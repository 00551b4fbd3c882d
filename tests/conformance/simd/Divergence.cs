using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Neighbouring iterations take different branches and leave loops at different times, and each keeps its own values.
public class Divergence : Case
{
    const int Results = 7;

    // The counter is the same in all lanes inside the loop, but not after it.
    static int FirstAbove(int[] table, int limit)
    {
        int k = 0;
        while (k < table.Length && table[k] <= limit) k++;
        return k;
    }

    static long Nested(int x, int rounds)
    {
        long sum = 0;
        int outer, inner = -1;
        for (outer = 0; outer < rounds; outer++)
        {
            if ((x + outer) % 5 == 0) continue;
            for (inner = 0; inner < 6; inner++)
            {
                if ((x >> inner & 3) == 3) break;
                if (sum > 4000 + x) return -sum;
                if (inner * outer == x % 23) goto done;
                sum += inner * x + outer;
            }
            sum ^= inner;
        }
    done:
        return sum * 100 + outer * 10 + inner;
    }

    // The uniform branch is inside the divergent one, and its arms leave by different ways.
    static double Mixed(int x, int mode)
    {
        double value = x;
        if (x % 3 == 0)
        {
            if (mode > 1) return 0.5;
            for (int k = 0; k < mode + 2; k++) value = value * 1.5 + k;
        }
        else if (mode == 1 || x % 7 == 0)
        {
            value = -value;
        }
        return value;
    }

    static int Machine(int x)
    {
        for (int state = x % 4, steps = 0; ; steps++)
        {
            switch (state)
            {
                case 0: x = x * 3 + 1; state = x % 2 + 1; break;
                case 1: x /= 2; state = x > 20 ? x % 3 : 3; continue;
                case 2: x -= 7; goto case 1;
                default: return x * 1000 + steps;
            }
            if (steps > 30) return -x;
        }
    }

    [EntryPoint]
    public static void Run(int n, int mode, int[] table, int[] missing, double[] results) => Parallel.For(0, n, i =>
    {
        int at = i * Results, walker = i;
        results[at] = FirstAbove(table, i);
        results[at + 1] = Nested(i, mode * 4);
        results[at + 2] = Mixed(i, mode);
        results[at + 3] = Machine(i);
        // Its stride holds only while the lanes go round together.
        while (walker % 5 != 0) walker += 3;
        results[at + 4] = table[walker % table.Length];
        // What is uniform must not run when no lane asks for it.
        if (table[i % table.Length] < 0) results[at + 5] = missing[0] / (mode - mode);
        Parallel.For(0, i % 4, k => Interlocked.Add(ref table[^1], 0));
        results[at + 6] = walker;
    });

    public override void Check(HybRunner runner)
    {
        const int n = 333;
        int[] table = [.. Enumerable.Range(0, 17).Select(k => k * k)];
        for (int mode = 0; mode < 3; mode++)
        {
            double[] want = new double[n * Results], got = new double[n * Results];
            Run(n, mode, table, null, want);
            runner.Bind(Run)(n, mode, table, null, got);
            Expect.Same(want, got, $"mode {mode}");
        }
    }
}

using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Values that swap, live across their own next version, or meet in loops with two ways in.
public class TangledControlFlow : Case
{
    const int Columns = 5;

    static int Rotate(int n)
    {
        int a = 1, b = 2, c = 3, before = 0;
        for (int k = 0; k < n; k++)
        {
            before = a;
            (a, b, c) = (b, c + a, a);
            if (c > 40) break;
        }
        return before * 1_000_000 + a * 10_000 + b * 100 + c;
    }

    static int TwoWaysIn(int n)
    {
        int sum = 0;
        if (n % 2 == 0) goto second;
    first:
        sum = sum * 3 + n--;
    second:
        sum ^= n;
        if (n > 0) goto first;
        return sum;
    }

    static int Search(int n)
    {
        int steps = 0;
        for (int row = 0; row < 6; row++)
        {
            for (int column = 0; column < 6; column++)
            {
                switch ((row * n + column) % 7)
                {
                    case 0: continue;
                    case 1: steps += 10; goto case 3;
                    case 2: goto nextRow;
                    case 3: steps++; break;
                    case 5 when row > 3: return -steps;
                    default: steps += column; break;
                }
                if (steps > 70) goto done;
            }
            steps *= 2;
        nextRow:;
        }
    done:
        return steps;
    }

    static int Bump(ref int value) => value += 10;

    static int Order(int n, int[] cells)
    {
        int old = cells[0], sum = n + Bump(ref n) * n++ - cells[0] + Bump(ref cells[0]) * cells[0];
        do cells[n & 1] = n++ + cells[1]; while (n % 5 != 0 && cells[0] < 500 || n % 7 == 0);
        return old + sum + cells[0] - cells[1];
    }

    static long Checked(int n) => checked((long)(ulong)(n * 1e9) + (byte)n * (uint)n - (sbyte)(n / 2.0f));

    [EntryPoint]
    public static void Run(long[] results) => Parallel.For(0, results.Length / Columns, i =>
    {
        results[i * Columns] = Rotate(i);
        results[i * Columns + 1] = TwoWaysIn(i);
        results[i * Columns + 2] = Search(i);
        results[i * Columns + 3] = Order(i, [i, 2]);
        results[i * Columns + 4] = Checked(i);
    });

    public override void Check(HybRunner runner)
    {
        long[] want = new long[40 * Columns], got = new long[want.Length];
        Run(want);
        runner.Wrap(this).Run(got);
        Expect.Same(want, got);
    }
}

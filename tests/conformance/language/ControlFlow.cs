using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// switch, goto, break and continue take the path .NET takes, even when neighbouring threads take other paths.
public class ControlFlow : Case
{
    const int Columns = 4;

    static int Dense(int x)
    {
        int path = 1;
        switch (x)
        {
            case -2: path += 10; goto case 3;
            case -1: return -1;
            case 0 or 1: path += 200; break;
            case 3: path *= 3; goto default;
            case 4: path += 4000; goto case -2;
            default: path += 50_000; break;
        }
        return path;
    }

    static int Sparse(long x) => x switch
    {
        0 => 1,
        1 => 2,
        2 => 3,
        3 => 4,
        1L << 32 => 5,
        long.MinValue => 6,
        int.MaxValue => 7,
        _ => 8,
    };

    static int Nested(int x)
    {
        int path = 0;
        for (int row = 0; row < 5; row++)
        {
            int column = 0;
            do
            {
                switch ((x + row * 3 + column) & 7)
                {
                    case 0: continue;
                    case 1: path += 7; break;
                    case 2: goto NextRow;
                    case 5 when row > (x & 3): goto Done;
                }
                path = path * 3 + column;
                if ((path & 15) == 9) break;
            } while (++column < 4);
            path ^= 0x100;
        NextRow:
            path += row;
        }
    Done:
        return path;
    }

    // A loop with two entries, which no nesting of while and if expresses directly.
    static int Irreducible(int x)
    {
        int path = 1, left = x & 15;
        if ((x & 16) != 0) goto Second;
    First:
        path = path * 2 + 1;
    Second:
        path += left;
        if (--left > 0) goto First;
        return path;
    }

    [EntryPoint]
    public static void Run(int n, [In] long[] values, int[] results)
    {
        Parallel.For(0, n, i =>
        {
            int x = (int)values[i], at = i * Columns;
            results[at++] = Dense(x);
            results[at++] = Sparse(values[i]);
            results[at++] = Nested(x);
            results[at++] = Irreducible(x);
        });
    }

    public override void Check(HybRunner runner)
    {
        long[] values = [-3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 16, 21, int.MaxValue, 1L << 32, (1L << 32) + 2, 1L << 63];
        int[] want = new int[values.Length * Columns], got = new int[want.Length];
        Run(values.Length, values, want);
        runner.Wrap(this).Run(values.Length, values, got);
        Expect.Same(want, got);
    }
}

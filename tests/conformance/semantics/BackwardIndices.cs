using Hybridizer.Runtime.CUDAImports;

// Indices that fall as a number rises, which may reach an element that was just stored.
public unsafe class BackwardIndices : Case
{
    static int Back(int m) => 9 - 2 * (m & 3);

    static int BehindPointer(int m)
    {
        int* items = stackalloc int[4] { 5, 6, 7, 8 };
        *(items + 3 - (m & 3)) = 40;
        return items[1];
    }

    [EntryPoint]
    public static void Run(int[] a, int[] seen, int m)
    {
        a[3] = 1;
        a[9 - 3 * (m & 3)] = 10;
        seen[0] = a[3];

        a[3] = 2;
        a[Back(m)] = 20;
        seen[1] = a[3];

        a[3] = 3;
        int k = m & 3;
        a[9 - k - k] = 30;
        seen[2] = a[3];

        seen[3] = BehindPointer(m);

        // The constants of these two indices are 2^32 - 3 apart.
        for (int high = int.MaxValue - m; high > 0; high++)
            seen[4] += a[int.MaxValue - high] * a[int.MaxValue - high + 3];
    }

    public override void Check(HybRunner runner)
    {
        for (int m = 0; m < 5; m++)
        {
            int[] want = new int[5], got = new int[5];
            Run(new int[10], want, m);
            runner.Bind(Run)(new int[10], got, m);
            Expect.Same(want, got, $"m = {m}");
        }
    }
}

// says: 'sum' is updated by several iterations at once, so updates are lost; use Interlocked
// says: 'max' is compared and replaced by several iterations at once, so the best may be lost; put the comparison
// says: 'temporary' is written and read back by all iterations, which overwrite each other's values; declare it inside
// says: 'row' is written and read back
// says: 'dot' is written and read back
// says: 'last' is overwritten by all iterations
// says: 'c' has elements that several iterations update at once, so updates are lost; run the parallel loop over those
// says: 'a' has elements that one iteration writes while another reads them; write to a second array
// says: 'random' is one Random for all iterations, which corrupts its state; use Random.Shared
// says: 'list' is changed by several iterations at once, which can lose items or corrupt it; store at the index
// says: use a ConcurrentDictionary
// says: 'text' is changed by several iterations
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Text;

class Totals
{
    static long count;
    double energy;
    public int Hits { get; set; }

    [EntryPoint]
    static void Captured(float[] a)
    {
        float sum = 0;
        Parallel.For(0, a.Length, i => sum += a[i]); // warning HYB0307
        a[0] = sum;
    }

    [EntryPoint] void Field(double[] a) => Parallel.For(0, a.Length, i => energy += a[i] * a[i]); // warning HYB0307
    [EntryPoint] void Property(int[] a) => Parallel.ForEach(a, x => { if (x > 0) Hits++; }); // warning HYB0307
    [EntryPoint] static void Static(int[] a, int key) => Parallel.For(0, a.Length, i => { if (a[i] == key) count++; }); // warning HYB0307
    [EntryPoint] static void Element(int[] a, int[] total) => Parallel.For(0, a.Length, i => total[0] += a[i]); // warning HYB0307
    [EntryPoint] static void Resident(IntResidentArray a, int n) => Parallel.For(1, n, i => a[0] += a[i]); // warning HYB0307
    [EntryPoint] static void Even(int n) => Parallel.For(0, n, i => { if (i % 2 == 0) count += i; }); // warning HYB0307
    [EntryPoint] static void Listed(List<int> items) => Parallel.ForEach(items, x => count += x); // warning HYB0307
    [EntryPoint] static void Decimals(decimal[] a, decimal[] total) => Parallel.For(0, a.Length, i => total[0] += a[i]); // warning HYB0307

    [EntryPoint]
    static void Merged(int[] a) =>
        Parallel.For(0, a.Length, () => 0, (i, _, local) => local + a[i], local => count += local); // warning HYB0307

    [EntryPoint]
    static void Ranges(int[] a) => Parallel.ForEach(Partitioner.Create(0, a.Length), range =>
    {
        for (int i = range.Item1; i < range.Item2; i++) count += a[i]; // warning HYB0307
    });

    [EntryPoint]
    static void BesideLock(int[] a, List<int> found, int[] total) => Parallel.For(0, a.Length, i =>
    {
        lock (found) found.Add(i);
        Interlocked.Increment(ref count);
        total[0] += a[i]; // warning HYB0307
    });

    [EntryPoint]
    static void Extremes(float[] a, float[] best)
    {
        float max = 0;
        Parallel.For(0, a.Length, i => { if (a[i] > max) max = a[i]; }); // warning HYB0307
        Parallel.For(0, a.Length, i => best[0] = Math.Min(best[0], a[i] / max)); // warning HYB0307
    }

    static float Inline(HybRunner runner, float[] a)
    {
        float sum = 0;
        runner.For(0, a.Length, i => sum += a[i]); // warning HYB0307
        runner.For(1, a.Length, i => a[i] += a[i - 1]); // warning HYB0307
        return sum;
    }

    [EntryPoint]
    static void View(ResidentView2D<float> v) => Parallel.For(1, v.Rows, y =>
    {
        for (int x = 0; x < v.Columns; x++) v[y, x] += v[y - 1, x]; // warning HYB0307
    });

    static void AddTo(ref int total, int term) => total += term; // warning HYB0307
    [EntryPoint] static void Helper(int[] a, int[] total) => Parallel.For(0, a.Length, i => AddTo(ref total[1], a[i]));

    static bool IsPrime(int n)
    {
        for (int d = 2; d * d <= n; d++)
            if (n % d == 0) return false;
        return n > 1;
    }

    [EntryPoint] static void Primes(int n) => Parallel.For(0, n, i => { if (IsPrime(i)) count++; }); // warning HYB0307

    [EntryPoint]
    static void Inner(int[,] a, int[] sums) => Parallel.For(0, sums.Length, i =>
    {
        int sum = 0;
        Parallel.For(0, a.GetLength(1), j => sum += a[i, j]); // warning HYB0307
        sums[i] = sum;
    });
}

class Scratch
{
    [EntryPoint]
    static void Variables(float[] a, float[] b, int n)
    {
        float temporary, dot;
        int last = 0;
        Parallel.For(0, n, i =>
        {
            temporary = a[i] * 2; // warning HYB0307
            b[i] = temporary * temporary;
            last = i; // warning HYB0307
            dot = 0;
            for (int j = 0; j < n; j++) dot += a[i * n + j]; // warning HYB0307
            b[i] += dot;
        });
        b[0] = last;
    }

    [EntryPoint]
    static void Buffer(float[] a, float[] b, int n)
    {
        var row = new float[n];
        Parallel.For(0, n, i =>
        {
            for (int j = 0; j < n; j++) row[j] = a[i * n + j]; // warning HYB0307
            for (int j = 0; j < n; j++) b[i * n + j] = row[n - 1 - j];
        });
    }
}

class Objects
{
    static readonly Random Dice = new(1);

    [EntryPoint]
    static void Draws(double[] a)
    {
        var random = new Random(7);
        Parallel.For(0, a.Length, i => a[i] = random.NextDouble()); // warning HYB0307
        Parallel.For(0, a.Length, i => a[i] += Roll());
    }

    static int Roll() => Dice.Next(1, 7); // warning HYB0307

    [EntryPoint]
    static void Collects(int[] a, List<int> list, Dictionary<int, int> map, HashSet<int> set, StringBuilder text) =>
        Parallel.For(0, a.Length, i =>
        {
            if (a[i] > 0) list.Add(i); // warning HYB0307
            map[i] = a[i]; // warning HYB0307
            set.Add(a[i]); // warning HYB0307
            text.Append(a[i]); // warning HYB0307
        });
}

class Elements
{
    struct Body { public float X, Speed; }

    [EntryPoint] static void Prefix(int[] a) => Parallel.For(1, a.Length, i => a[i] += a[i - 1]); // warning HYB0307
    [EntryPoint] static void Guarded(int[] a) => Parallel.For(0, a.Length, i => { if (i > 0) a[i] += a[i - 1]; }); // warning HYB0307
    [EntryPoint] static void Scale(float[] a) => Parallel.For(0, a.Length, i => a[i] /= a[0]); // warning HYB0307
    [EntryPoint] static void Bits(int[] words, int n) => Parallel.For(0, n, i => words[i >> 5] |= 1 << i); // warning HYB0307
    [EntryPoint] static void Bins(byte[] a, int[] bins) => Parallel.For(0, a.Length, i => bins[a[i]]++); // warning HYB0307
    [EntryPoint] static void Chain(Body[] b) => Parallel.For(1, b.Length, i => b[i].X = b[i - 1].X + b[i].Speed); // warning HYB0307

    [EntryPoint]
    static void WithOptions(int[] a) =>
        Parallel.For(1, a.Length, new ParallelOptions { MaxDegreeOfParallelism = 4 }, i => a[i] += a[i - 1]); // warning HYB0307

    [EntryPoint]
    static void Stencils(float[] u, float[,] v, float[][] rows, int w, int h)
    {
        Parallel.For(1, h - 1, y =>
        {
            for (int x = 1; x < w - 1; x++) u[y * w + x] = u[(y - 1) * w + x] + u[(y + 1) * w + x]; // warning HYB0307
        });
        Parallel2D.For(1, h - 1, 1, w - 1, (x, y) => v[y, x] = (v[y, x - 1] + v[y, x + 1]) / 2); // warning HYB0307
        Parallel.For(1, h, y =>
        {
            for (int x = 0; x < w; x++) rows[y][x] += rows[y - 1][x]; // warning HYB0307
        });
        Parallel.For(0, w * h, i =>
        {
            int x = i % w;
            if (x == 0 || x == w - 1) return;
            u[i] = u[i - 1] + u[i + 1]; // warning HYB0307
        });
    }

    [EntryPoint]
    static void Columns(float[] a, float[] c, int n)
    {
        Parallel.For(0, n, i =>
        {
            for (int j = 0; j < n; j++) c[j] += a[i * n + j]; // warning HYB0307
        });
        Parallel2D.For(0, n, 0, n, (x, y) => c[y] += a[y * n + x]); // warning HYB0307
        Parallel.For(0, n, i =>
        {
            for (int j = i + 1; j < n; j++) c[j] -= a[i] - a[j]; // warning HYB0307
        });
    }
}

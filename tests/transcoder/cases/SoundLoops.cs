// Loops that look like those of Races.cs, and get no warning.
using System.Collections.Concurrent;
using System.Collections.Generic;

class Synchronised
{
    static readonly object Gate = new();
    static readonly Random Dice = Random.Shared;
    static int total, next, done, busy;
    [ThreadStatic] static int own;

    static void Add(List<int> list, int x) => list.Add(x);

    [EntryPoint]
    static void Locks(int[] a, int[] b, List<int> list, int[] cursor) => Parallel.For(0, a.Length, i =>
    {
        int slot;
        lock (Gate)
        {
            total += a[i];
            Add(list, i);
            slot = cursor[0]++;
        }
        b[slot] += a[i];
        b[Interlocked.Increment(ref next)] += 1;
    });

    [EntryPoint]
    static void Signals(int[] a) => Parallel.For(0, a.Length, i =>
    {
        while (Interlocked.Exchange(ref busy, 1) != 0) { }
        total += a[i];
        Volatile.Write(ref busy, 0);
    });

    [EntryPoint]
    static void LastOne(int[] a) => Parallel.For(0, a.Length, i =>
    {
        if (Interlocked.Increment(ref done) >= a.Length) total += a[i];
    });

    [EntryPoint]
    static void ForThreads(int[] a, ConcurrentBag<int> bag, ConcurrentDictionary<int, int> map, List<int> sized)
    {
        var shared = Random.Shared;
        var lists = new ThreadLocal<List<int>>(() => []);
        Parallel.For(0, a.Length, i =>
        {
            sized[i] = shared.Next() + Random.Shared.Next(3) + Dice.Next() + new Random(i).Next();
            own += a[i];
            bag.Add(i);
            map[i] = i;
            lists.Value.Add(i);
        });
        Parallel.For(0, a.Length, () => new List<int>(), (i, _, list) => { list.Add(i); return list; },
            list => Interlocked.Add(ref total, list.Count));
    }

    [EntryPoint]
    static void OneAtATime(int[] a, int k)
    {
        Parallel.For(0, 1, i => total += a[i]);
        Parallel.For(k, k + 1, i => a[i] += a[i - 1]);
        Parallel.For(0, a.Length, new ParallelOptions { MaxDegreeOfParallelism = 1 }, i => total += a[i]);
        Parallel.Invoke(() => total += a[0], () => next += a[1]);
        Parallel.For(0, 2, i => { if (i == 0) total += a[0]; else next += a[1]; });
    }
}

class Chosen
{
    static int total, place;
    static bool found;

    static bool IsLast(int i, int n) => i >= n - 1;

    [EntryPoint]
    static void OneIteration(int[] a, int[] keys, int n, int key) => Parallel.For(0, n, i =>
    {
        if (a[i] < 0) found = true;
        if (i == 0) total += n;
        if (i < 1) keys[n]++;
        if (IsLast(i, n)) keys[n + 1] += a[i];
        int weight = 0;
        if (i == 3) weight = a[i];
        if (weight > 0) keys[n + 2] += weight;
        if (keys[i] == key) { place = i; keys[n + 3] += a[i]; }
        switch (i) { case 1: keys[n + 4]++; break; case 2: keys[n + 5]++; break; case 3: keys[n + 6]++; break; }
    });

    [EntryPoint]
    static void Owners(int[] c, int[] owner, int[] low, int[] high, int n) => Parallel.For(0, n, i =>
    {
        for (int j = 0; j < c.Length; j++) if (owner[j] == i) c[j] += i;
        for (int j = 0; j < c.Length; j++) if (j % n == i) c[j] += i;
        for (int j = 0; j < c.Length; j++) if (j >= low[i] && j < high[i]) c[j] += i;
        for (int j = i; j < c.Length; j += n) c[j] += i;
        for (int j = low[i]; j < high[i]; j++) c[j] += i;
        int k = 0;
        while (owner[k] != i) k++;
        c[k] += i;
    });
}

class Apart
{
    struct Body { public float X, Speed; }

    [EntryPoint]
    static void Sweeps(float[] a, int[] order, Body[] b, int n, int colour, int stride)
    {
        Parallel.For(1, n - 1, i => { if (i % 2 == colour) a[i] = a[i - 1] + a[i + 1]; });
        Parallel.For(1, n - 1, i => { if ((i & 1) != 0) a[i] = a[i - 1] + a[i + 1]; });
        Parallel.For(1, n - 1, i => { if (order[i] > 0) a[i] = a[i - 1] + a[i + 1]; });
        Parallel.For(0, n, i => a[2 * i + 1] = a[2 * i] + a[2 * i + 2]);
        Parallel.For(0, n, i => a[2 * i * stride] += a[2 * i * stride + stride]);
        Parallel.For(0, n, i => a[i] += a[i + n]);
        Parallel.For(0, 4, i => a[i] += a[i + 4]);
        Parallel.For(1, n, i => a[i] /= a[0]);
        Parallel.For(0, n / 2, i => (a[i], a[n - 1 - i]) = (a[n - 1 - i], a[i]));
        Parallel.For(0, n, i => a[order[i]] += i);
        Parallel.For(0, n, i => a[(i * 5 + 3) % 64] += i);
        Parallel.For(1, n, i => b[i].X += b[i - 1].Speed);
        Parallel.For(1, n, i => { if (colour == 0) a[i] = i; else b[i].X = a[i - 1]; });
    }

    [EntryPoint]
    static void Grids(float[] u, float[,] v, int w, int h, int colour)
    {
        Parallel.For(1, h - 1, y =>
        {
            for (int x = 1 + (y + colour) % 2; x < w - 1; x += 2) u[y * w + x] = u[(y - 1) * w + x] + u[y * w + x - 1];
        });
        Parallel2D.For(1, h - 1, 1, w - 1, (x, y) => { if ((x + y) % 2 == colour) v[y, x] = v[y - 1, x] + v[y, x - 1]; });
        Parallel2D.For(0, h, 0, w, (x, y) => { if (x == 0) u[y] += v[y, x]; });
        Parallel2D.For(0, h, 0, w, (x, y) => { if (x < y) (v[x, y], v[y, x]) = (v[y, x], v[x, y]); });
        Parallel.For(0, h, y =>
        {
            var row = new float[w];
            for (int x = 1; x < w; x++) row[x] = u[y * w + x] += u[y * w + x - 1];
            v[y, 0] = row[colour];
        });
    }
}

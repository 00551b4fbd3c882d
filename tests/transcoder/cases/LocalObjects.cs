// Queries, iterators and helpers that stay in their method leave no object, and their loops are counted ones.
// never: hyb::new_
// never: _virtual(
// emits: for (int32_t step = 0; step < window; step++)
// emits: overflows |=
// emits: int32_t storage[56];
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public static class LocalObjects
{
    sealed record Point(float X, float Y)
    {
        public Point Halfway(Point other) => new((X + other.X) / 2, (Y + other.Y) / 2);
    }

    static IEnumerable<int> Digits(int number)
    {
        for (; number > 0; number /= 10) yield return number % 10;
    }

    static float Mean(List<float> list, float least)
    {
        try
        {
            return list.Where(x => x >= least).Average();
        }
        catch (InvalidOperationException)
        {
            return 0;
        }
    }

    [EntryPoint]
    public static void Query(int window, int[] values, int[] sums) => Parallel.For(0, sums.Length, i =>
        sums[i] = Enumerable.Range(i, window).Select(k => values[k]).Where(x => x > 0).Sum(x => x * x));

    [EntryPoint]
    public static void Others(List<float> list, IReadOnlyList<float> either, float[] results) =>
        Parallel.For(0, results.Length, i =>
        {
            var point = new Point(i, new Random(i).Next());
            foreach (float x in either) point = point.Halfway(new Point(x, list.Max()));
            results[i] = Mean(list, point.X) + Digits(i).Zip(list, (digit, x) => digit * x).Sum();
        });
}

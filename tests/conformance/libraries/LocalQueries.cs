// Queries, iterators and helper objects that never leave their method, of which the build leaves only the loops.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class LocalQueries : Case
{
    static int Chain(int i, int[] a) => Enumerable.Range(i, i % 7).Select(k => a[k]).Where(x => x > 0).Sum(x => x * x);
    static int Window(int i, int[] a) => a.Skip(i).Take(i % 5).Sum();
    static int Largest(int i, int[] a) => a.Where(x => x != i).Select(x => x ^ i).Max();
    static double Dot(int i, int[] a, float[] b) => a.Zip(b, (x, y) => (double)x * y + i).Sum();
    static int Pairs(int i) =>
        Enumerable.Range(0, i % 6).SelectMany(r => Enumerable.Range(r, 3)).Count(x => x % 2 == 0);
    static double Mean(int i, float[] b) => b.Select(x => x * i).Average();
    static int Folded(int i, int[] a) => a.Where(x => x > i).Skip(i % 3).Aggregate(i, (h, x) => h * 31 + x);
    static int Found(int i, List<int> list) => list.Where(x => x > i - 40).Select(x => x + 1).First();
    static int Listed(int i, List<int> list) => (list.Any(x => x == i) ? 1 : 0) + list.Sum(x => x & i) + list.Min();

    static IEnumerable<int> Collatz(int n)
    {
        for (; n > 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) yield return n;
        yield return 1;
    }

    static IEnumerable<(int, T)> Numbered<T>(IEnumerable<T> items)
    {
        int number = 0;
        foreach (T item in items) yield return (number++, item);
    }

    static int Yielded(int i)
    {
        int total = 0;
        foreach (var (number, item) in Numbered(Collatz(i + 1).Take(20))) total += number * item;
        return total;
    }

    static int Twice(int i)
    {
        IEnumerable<int> evens = Collatz(i + 2).Where(x => x % 2 == 0);
        return evens.Count() * 1000 + evens.Min();
    }

    interface IShape
    {
        float Area { get; }
    }

    sealed record Disc(float Radius) : IShape
    {
        public float Area => 3 * Radius * Radius;
    }

    readonly record struct Square(float Side) : IShape
    {
        public float Area => Side * Side;
    }

    sealed class Scaled(IShape shape, Func<float, float> scale) : IShape
    {
        public float Area => scale(shape.Area);
    }

    static IShape Shape(int i) => i % 3 == 0 ? new Disc(i) : new Square(i);
    static float Shapes(int i) => new Scaled(Shape(i), x => x + i).Area;

    static int Total(IEnumerable<int> items)
    {
        int total = 0;
        foreach (int item in items) total += item;
        return total;
    }

    static int ThroughInterface(int i, int[] a, List<int> list) => Total(a) + Total(list) + Total([i, 2 * i]);

    static double Drawn(int i)
    {
        var random = new Random(i);
        return random.Next(100) + random.NextDouble();
    }

    [EntryPoint]
    public static void Run(int[] a, float[] b, List<int> list, double[,] results) =>
        Parallel.For(0, results.GetLength(0), i =>
        {
            results[i, 0] = Chain(i, a);
            results[i, 1] = Window(i, a);
            results[i, 2] = Largest(i, a);
            results[i, 3] = Dot(i, a, b);
            results[i, 4] = Pairs(i);
            results[i, 5] = Mean(i, b);
            results[i, 6] = Folded(i, a);
            results[i, 7] = Found(i, list);
            results[i, 8] = Listed(i, list);
            results[i, 9] = Yielded(i);
            results[i, 10] = Twice(i);
            results[i, 11] = Shapes(i);
            results[i, 12] = ThroughInterface(i, a, list);
            results[i, 13] = Drawn(i);
        });

    public override void Check(HybRunner runner)
    {
        int[] a = [.. Enumerable.Range(0, 80).Select(k => k * 37 % 101 - 30)];
        float[] b = [.. Enumerable.Range(1, 50).Select(k => 1f / k)];
        List<int> list = [.. a];
        double[,] want = new double[70, 14], got = new double[70, 14];
        Run(a, b, list, want);
        runner.Bind(Run)(a, b, list, got);
        Expect.Same(want.Cast<double>().ToArray(), got.Cast<double>().ToArray());
    }
}

// Lloyd's k-means over any floating-point type, with a pluggable metric.
using System;
using System.Linq;
using System.Numerics;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class KMeansClusters : Case
{
    public interface IMetric<T> where T : INumber<T>
    {
        T Term(T difference);
        T Distance(T[] a, T[] b) => a.Zip(b, (x, y) => Term(x - y)).Aggregate(T.Zero, (sum, term) => sum + term);
    }

    public sealed class Euclidean<T> : IMetric<T> where T : INumber<T>
    {
        public T Term(T difference) => difference * difference;
    }

    public struct Manhattan<T> : IMetric<T> where T : INumber<T>
    {
        public readonly T Term(T difference) => T.Abs(difference);
    }

    public class Model<T>(T[][] centres, IMetric<T> metric) where T : IFloatingPointIeee754<T>
    {
        public T[][] Centres => centres;
        public int Moves;

        [EntryPoint]
        public void Iterate(T[][] points, int[] labels)
        {
            Parallel.For(0, points.Length, i =>
            {
                int nearest = Enumerable.Range(0, centres.Length).MinBy(k => metric.Distance(points[i], centres[k]));
                if (Interlocked.Exchange(ref labels[i], nearest) != nearest) Interlocked.Increment(ref Moves);
            });
            Parallel.For(0, centres.Length, k =>
            {
                var members = points.Where((_, i) => labels[i] == k).ToList();
                if (members is []) return;
                Array.Clear(centres[k]);
                foreach (T[] point in members)
                    for (int d = 0; d < point.Length; d++) centres[k][d] += point[d] / T.CreateChecked(members.Count);
            });
        }
    }

    static void Compare<T>(HybRunner runner, IMetric<T> metric) where T : IFloatingPointIeee754<T>
    {
        var random = new Random(5);
        T Next() => T.CreateChecked(random.NextDouble());
        T[][] points = [.. Enumerable.Range(0, 50).Select(_ => new[] { Next(), Next(), Next() })];
        Model<T> Fresh() => new([.. points.Take(4).Select(point => point.ToArray())], metric);
        Model<T> want = Fresh(), got = Fresh();
        int[] wantLabels = new int[50], gotLabels = new int[50];
        for (int round = 0; round < 3; round++)
        {
            want.Iterate(points, wantLabels);
            runner.Bind(got.Iterate)(points, gotLabels);
        }
        Expect.Same(wantLabels, gotLabels, "labels");
        Expect.Same(want.Moves, got.Moves, "moves");
        for (int k = 0; k < 4; k++) Expect.Same(want.Centres[k], got.Centres[k], "centre");
    }

    public override void Check(HybRunner runner)
    {
        Compare(runner, new Euclidean<double>());
        Compare(runner, new Manhattan<float>());
    }
}

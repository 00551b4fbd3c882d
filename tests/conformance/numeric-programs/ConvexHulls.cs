using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Andrew's monotone chain over many point clouds, generic in the coordinate type.
public class ConvexHulls : Case
{
    public readonly record struct Point<T>(T X, T Y) : IComparable<Point<T>> where T : INumber<T>
    {
        public static Point<T> operator -(Point<T> a, Point<T> b) => new(a.X - b.X, a.Y - b.Y);
        public T Cross(Point<T> other) => X * other.Y - Y * other.X;
        public double Length => Math.Sqrt(double.CreateChecked(X * X + Y * Y));
        public int CompareTo(Point<T> other) => X != other.X ? X.CompareTo(other.X) : Y.CompareTo(other.Y);
    }

    public record struct Shape(int Corners, double Area, double Perimeter, double Diameter);

    static List<Point<T>> Chain<T>(IEnumerable<Point<T>> sorted) where T : INumber<T>
    {
        List<Point<T>> chain = [];
        foreach (var point in sorted)
        {
            while (chain is [.., var a, var b] && (b - a).Cross(point - a) <= T.Zero) chain.RemoveAt(chain.Count - 1);
            chain.Add(point);
        }
        return chain;
    }

    static Shape Measure<T>(Point<T>[] cloud) where T : INumber<T>
    {
        Point<T>[] points = cloud.Distinct().ToArray();
        if (points.Length < 3) return default;
        Array.Sort(points);
        Point<T>[] hull = [.. Chain(points).SkipLast(1), .. Chain(Enumerable.Reverse(points)).SkipLast(1)];
        var edges = hull.Zip(hull.Skip(1).Append(hull[0]));
        T doubled = edges.Aggregate(T.Zero, (sum, edge) => sum + edge.First.Cross(edge.Second));
        var distances = from a in hull from b in hull select (a - b).Length;
        return new Shape
        {
            Corners = hull.Length,
            Area = double.CreateChecked(T.Abs(doubled)) / 2,
            Perimeter = edges.Sum(edge => (edge.Second - edge.First).Length),
            Diameter = distances.Max(),
        };
    }

    [EntryPoint]
    public static void MeasureAll<T>(Point<T>[][] clouds, Shape[] shapes) where T : INumber<T>
    {
        Parallel.For(0, clouds.Length, i => shapes[i] = Measure(clouds[i]));
    }

    static Point<T>[][] Clouds<T>(Func<T> next) where T : INumber<T> =>
        [.. Enumerable.Range(1, 20)
            .Select(n => Enumerable.Range(0, 2 * n).Select(_ => new Point<T>(next(), next())).ToArray())];

    public override void Check(HybRunner runner)
    {
        var random = new Random(3);
        Shape[] want = new Shape[20], got = new Shape[20];

        var lattice = Clouds(() => random.NextInt64(-6, 7));
        MeasureAll(lattice, want);
        runner.Bind(MeasureAll<long>)(lattice, got);
        Expect.Same(want, got, "lattice");

        var scattered = Clouds(random.NextDouble);
        MeasureAll(scattered, want);
        runner.Bind(MeasureAll<double>)(scattered, got);
        Expect.Same(want, got, "scattered");
    }
}

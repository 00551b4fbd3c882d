using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Which points lie inside a polygon, by the number of edges that a ray from each crosses.</summary>
public sealed class PointInPolygon() : Unseen(1, "point_in_polygon")
{
    const int Corners = 750;

    [EntryPoint]
    public static void Run(Vector2[] polygon, Vector2[] points, bool[] isInside) =>
        Parallel.For(0, points.Length, i => isInside[i] = Contains(polygon, points[i]));

    public override Sizes Sizes => new(1_000_000, 1003);

    public override Data[] Make(int n) =>
    [
        Data.Input(Corners, Corner), Data.Input(n, i => new Vector2(Signed(i, 1), Signed(i, 2))),
        Data.Output<bool>(n),
    ];

    public override object[] Numbers(int n, Data[] data) => [Corners];

    public override Job Arrange(int n, Data[] data, object[] arrays) => Job.Of(arrays);

    /// <summary>The share of wrong answers, since other arithmetic may move a point across an edge.</summary>
    public override double Error(Data[] data, bool isStrict) =>
        data[2].As<bool>().Zip(data[2].Expected<bool>(), (got, right) => got == right ? 0 : 1).Average();

    static bool Contains(Vector2[] polygon, Vector2 point)
    {
        bool isInside = false;
        for (int i = 0, j = polygon.Length - 1; i < polygon.Length; j = i++)
        {
            Vector2 a = polygon[i], b = polygon[j];
            if (a.Y > point.Y != b.Y > point.Y && point.X < (b.X - a.X) * (point.Y - a.Y) / (b.Y - a.Y) + a.X)
                isInside = !isInside;
        }
        return isInside;
    }

    static Vector2 Corner(int i)
    {
        float angle = MathF.Tau * i / Corners, radius = 0.7f + 0.2f * MathF.Sin(7 * angle) + 0.03f * Signed(i, 3);
        return radius * new Vector2(MathF.Cos(angle), MathF.Sin(angle));
    }
}

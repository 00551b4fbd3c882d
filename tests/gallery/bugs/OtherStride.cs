// The header steps through the array by 16 bytes, and C# by 12.
[IntrinsicInclude("points.h")]
class OtherStride : Bug
{
    [IntrinsicType("float4")]
    record struct Point(float X, float Y, float Z);

    [IntrinsicFunction("height_of")]
    static float Height(Point[] points, int index) => points[index].Z;

    [EntryPoint]
    static void Heights(Point[] points, float[] heights) => Parallel.For(0, points.Length, i =>
    {
        heights[i] = Height(points, i); // bug
    });

    public override void Run(HybRunner runner) => runner.Bind(Heights)(new Point[8], new float[8]);
}

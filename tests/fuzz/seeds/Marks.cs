// Attributes with arguments of each kind, and the names of types in them.
interface IStep
{
    int Next(int value);
}

struct Add<T> : IStep
{
    public readonly int Next(int value) => value + 1;
}

[IntrinsicType("float2")]
struct Point
{
    public float X, Y;
}

[IntrinsicInclude("mine.h")]
[HybridRegisterTemplate(Specialize = typeof(Add<KeyValuePair<int[,], Point[]>>))]
class Marks
{
    [HybridConstant(ConstantLocation.ConstantMemory, MaxSize = 8, Symbol = "taps")]
    static int[] Taps { get; } = new int[2];

    [IntrinsicConstant("WIDTH", Flavor = 1)] static int Width => 0;
    [IntrinsicFunction("turn", IsMember = true)] static Point Turn(Point point, string label) => point;
    [HybridizerIgnore("JAVA")] static int Kept() => 1;

    [EntryPoint("marked")]
    void Run([In] Point[] points, IStep step, out int result) =>
        result = step.Next(Taps[Width]) + (int)Turn(points[Kept()], "left").X;
}

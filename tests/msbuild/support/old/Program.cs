using Hybridizer.Runtime.CUDAImports;

namespace Old;

public struct Line
{
    public float Slope;
    public double Offset;
}

[IntrinsicInclude("mine.h")]
public class Program
{
    static int bias = 1;

    [HybridConstant(Location = ConstantLocation.ConstantMemory)]
    static readonly int[] Weights = [0, 0];

    [IntrinsicFunction("triple")]
    static int Triple(int value) => 0;

    // mine.builtins makes this triple too.
    static int Mapped(int value) => 0;

    [EntryPoint]
    public static void Apply(double[] values, int count, Line line) =>
        Parallel.For(0, count, i => values[i] = values[i] * line.Slope + line.Offset);

    [EntryPoint]
    public static void Natives(int[] values) => values[0] = Triple(values[0]) + Mapped(1);

    [IntrinsicFunction("atomicMax")]
    static float Max(ref float most, float value) => 0;

    [IntrinsicFunction("atomicMax")]
    static int Max(ref int most, int value) => 0;

    [IntrinsicFunction("mirror")]
    static float4 Mirror(float4 value, ref float4 sum) => value;

    [EntryPoint]
    public static void Overloads(float4[] vectors, float4[] sums, float[] largest, int[] last) =>
        Parallel.For(0, vectors.Length, i =>
        {
            vectors[i] = Mirror(vectors[i], ref sums[i]);
            Max(ref largest[0], vectors[i].x);
            Max(ref last[0], i);
        });

    // The second store has another type than the first, and the load must see it.
    [EntryPoint]
    public static void Alias(int[] first, int[] second)
    {
        first[0] = 1;
        System.Runtime.CompilerServices.Unsafe.As<int, float>(ref second[0]) = 2;
        first[1] = first[0];
    }

    [EntryPoint]
    public static void Bias(int[] values) => values[0] += bias + Weights[values[1] & 1];

    const int Length = 1000;
    static readonly Line Sample = new() { Slope = 1.1f, Offset = -0.3 };

    static double[] Input() => [.. Enumerable.Range(0, Length).Select(i => Math.Sqrt(i))];

    static void Check(bool holds, string what)
    {
        if (!holds) throw new InvalidOperationException($"wrong: {what}");
    }

    static void CheckRunner(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(new Program());
        double[] values = Input(), expected = Input();
        kernels.Apply(values, Length, Sample);
        Apply(expected, Length, Sample);
        Check(values.SequenceEqual(expected), "a product was fused with a sum");
        int[] numbers = [5, 0];
        kernels.SetDistrib(1, 1).Natives(numbers);
        kernels.Bias(numbers);
        Check(numbers[0] == 19, "native functions and statics");
        kernels.Alias(numbers, numbers);
        Check(numbers[1] == BitConverter.SingleToInt32Bits(2), "aliasing");

        numbers[0] = 0;
        float4[] vectors = [.. Enumerable.Range(0, Length).Select(i => new float4(1, 2, 3, -0.5f - i))];
        var sums = new float4[Length];
        float[] largest = [float.MinValue];
        kernels.SetDistrib(4, 64).Overloads(vectors, sums, largest, numbers);
        Check(vectors[7] is { x: -7.5f, y: 3, z: 2, w: 1 } && sums[7].x == -1.5f, "float4 in a header");
        Check(largest[0] == -0.5f && numbers[0] == Length - 1, "atomicMax in a header");
    }

    static void Main()
    {
        HybRunner runner = HybRunner.Cuda();
        CheckRunner(runner);
        Console.WriteLine($"{runner.Flavor} is right");
    }
}

using System.Globalization;
using Hybridizer.Runtime.CUDAImports;

// Usage: PROGRAM direct|launch KERNEL... Runs the kernels, which trace, in a culture that writes numbers its own way.
static class Traced
{
    const uint Numbers = 1, Control = 2;

    enum Phase { Rising, Falling }

    record struct Point(float X, double Y);

    interface IShape
    {
        float Area();
    }

    sealed class Square(float side) : IShape
    {
        public float Area()
        {
            KernelTrace.Write(1, Control, $"square {side}");
            return side * side;
        }
    }

    sealed class Nothing : IShape
    {
        public float Area() => 0;
    }

    [EntryPoint]
    static void Formats(float[] values) => Parallel.For(0, values.Length, i =>
    {
        float x = values[i];
        KernelTrace.Write(0, Numbers, $"{x} {x / 3.0} {x:E3} [{x,12:F2}] [{i,-3}] {i - 2:X} {(Half)x} {x > 0} {'é'}");
        KernelTrace.Write(0, Numbers, $"{(x, -i)} {new Point(x, 0.5)} {(Phase)(i & 1)} {(object)x} " +
            $"{"a\nb",4} {x + "!"}");
    });

    static int Factorial(int n)
    {
        KernelTrace.Write(1, Control, $"factorial of {n}");
        return n < 2 ? 1 : n * Factorial(n - 1);
    }

    [EntryPoint]
    static void Stages(int[] numbers, IShape[] shapes)
    {
        KernelTrace.Write(1, Control, $"start");
        Parallel.For(0, 3, i => numbers[i] = Factorial(i + 1));
        KernelTrace.Write(1, Control, $"between, {Factorial(1)}");
        Parallel.For(1L, 3L, i => Parallel.For(0, 12, k => KernelTrace.Write(1, Control, $"inner {k} of {i}")));
        Parallel2D.For(1, 3, 2, 5, (i, j) => KernelTrace.Write(1, Control, $"cell {i}, {j}"));
        Parallel.ForEach(shapes, shape => shape.Area());
        Parallel.Invoke(() => KernelTrace.Write(1, Control, $"first"), () => KernelTrace.Write(1, Control, $"second"));
        Parallel.For(700L, 703L, () => 0, (i, _, sum) => sum + Factorial(1), _ => { });
        Parallel.ForEach(shapes, () => 0f, (shape, _, sum) => sum + shape.Area(), _ => { });
    }

    [EntryPoint]
    static void Strided(float[] values)
    {
        for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < values.Length; i += blockDim.x * gridDim.x)
            KernelTrace.Write(0, Numbers, i, $"element {values[i]}");
    }

    [EntryPoint]
    static void Threads()
    {
        CUDAIntrinsics.__syncthreads();
        KernelTrace.Write(0, Control,
            $"at {blockIdx.x * blockDim.x + threadIdx.x}, {blockIdx.y * blockDim.y + threadIdx.y}");
    }

    [EntryPoint]
    static void Flood(int count)
    {
        for (int i = threadIdx.x; i < count; i += blockDim.x) KernelTrace.Write(0, Numbers, i, $"{i} of {count}");
    }

    static void Main(string[] arguments)
    {
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        (culture.NumberFormat.NumberDecimalSeparator, culture.NumberFormat.NegativeSign) = (",", "~");
        CultureInfo.CurrentCulture = culture;
        HybRunner runner = arguments[0] == "launch" ? HybRunner.Cuda() : null;
        T Shaped<T>(T kernel, dim3 grid, dim3 block) where T : Delegate => runner?.Bind(kernel, grid, block) ?? kernel;
        T Any<T>(T kernel) where T : Delegate => Shaped(kernel, new dim3(2, 1, 1), new dim3(3, 1, 1));

        float[] values = [0.1f, -1e-40f, float.NaN, float.NegativeInfinity, -0f, 16777216f, -1.5f];
        foreach (string kernel in arguments[1..])
        {
            if (kernel == "formats") Any(Formats)(values);
            if (kernel == "stages") Any(Stages)(new int[3], [new Square(1.5f), new Nothing(), new Square(2)]);
            if (kernel == "strided") Any(Strided)(values);
            if (kernel == "wide-blocks") Shaped(Threads, new dim3(1, 2, 1), new dim3(4, 1, 1))();
            if (kernel == "tall-blocks") Shaped(Threads, new dim3(2, 1, 1), new dim3(2, 2, 1))();
            if (kernel == "flood") Any(Flood)(3_000_000);
        }
    }
}

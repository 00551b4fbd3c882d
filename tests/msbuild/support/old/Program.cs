using System.Runtime.InteropServices;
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

    [EntryPoint("Number")]
    public void Count(IntResidentArray values) => values[threadIdx.x] = (int)values.Count + threadIdx.x;

    [EntryPoint]
    public static void Bias(int[] values) => values[0] += bias;

    [EntryPoint]
    public void Say(int[] values) => Console.WriteLine($"the kernel saw {values[0]}");

    // Each block reads what another wrote.
    [EntryPoint]
    public static void Exchange(int[] values, int[] results)
    {
        values[blockIdx.x] = 10 + blockIdx.x;
        cooperative_groups.this_grid().sync();
        results[blockIdx.x] = values[gridDim.x - 1 - blockIdx.x];
    }

    [EntryPoint]
    public static void Field(Holder holder, int[] values) => values[0] = holder.Value;

    public class Holder
    {
        public int Value = 4;
    }

    delegate int ApplyOnCpu(int threads, nint values, int count, Line line);
    delegate int ApplyOnGpu(int gridX, int gridY, int gridZ, int blockX, int blockY, int blockZ, int shared,
        nint values, int count, Line line);
    delegate int ApplyOnStream(int gridX, int gridY, int gridZ, int blockX, int blockY, int blockZ, int shared,
        nint stream, nint values, int count, Line line);
    delegate int TwoOnCpu(int threads, nint first, nint second);
    delegate int TwoOnGpu(int gridX, int gridY, int gridZ, int blockX, int blockY, int blockZ, int shared, nint first,
        nint second);

    const int Length = 1000;
    static readonly Line Sample = new() { Slope = 1.1f, Offset = -0.3 };

    static double[] Input() => [.. Enumerable.Range(0, Length).Select(i => Math.Sqrt(i))];

    static void Check(bool holds, string what)
    {
        if (!holds) throw new InvalidOperationException($"wrong: {what}");
    }

    static void CheckApplied(double[] values, string what)
    {
        double[] expected = Input();
        Apply(expected, Length, Sample);
        Check(values.SequenceEqual(expected), what);
    }

    static void CheckRunner(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(new Program());
        double[] values = Input();
        kernels.Apply(values, Length, Sample);
        CheckApplied(values, "a product was fused with a sum");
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

    static unsafe nint Upload<T>(T[] values) where T : unmanaged
    {
        cuda.ERROR_CHECK(cuda.Malloc(out nint device, values.Length * sizeof(T)));
        fixed (T* host = values)
            cuda.ERROR_CHECK(cuda.Memcpy(device, (nint)host, values.Length * sizeof(T), cudaMemcpyKind.cudaMemcpyDefault));
        return device;
    }

    static unsafe T[] Download<T>(nint device, int length) where T : unmanaged
    {
        var values = new T[length];
        fixed (T* host = values)
            cuda.ERROR_CHECK(cuda.Memcpy((nint)host, device, length * sizeof(T), cudaMemcpyKind.cudaMemcpyDefault));
        return values;
    }

    static void CheckWrappers(nint library, string flavor)
    {
        T Find<T>(string stem, string kind = "") => Marshal.GetDelegateForFunctionPointer<T>(
            NativeLibrary.GetExport(library, $"{stem}_ExternCWrapper{kind}_{flavor}"));
        int CallWithTwo(string stem, int threads, nint first, nint second) => flavor == "OMP"
            ? Find<TwoOnCpu>(stem)(threads, first, second)
            : Find<TwoOnGpu>(stem)(1, 1, 1, threads, 1, 1, 0, first, second);

        const string apply = "Oldx46Programx46Apply";
        cuda.ERROR_CHECK(cuda.StreamCreate(out cudaStream_t stream));
        foreach (string kind in flavor == "OMP" ? [""] : new[] { "", "GridSync", "Stream", "StreamGridSync" })
        {
            nint values = Upload(Input());
            int status = flavor == "OMP" ? Find<ApplyOnCpu>(apply)(2, values, Length, Sample)
                : kind.StartsWith("Stream") ? Find<ApplyOnStream>(apply, kind)(4, 1, 1, 64, 1, 1, 0, stream, values, Length, Sample)
                : Find<ApplyOnGpu>(apply, kind)(4, 1, 1, 64, 1, 1, 0, values, Length, Sample);
            Check(status == 0 && cuda.StreamSynchronize(stream) == 0, $"status of the wrapper {kind}");
            CheckApplied(Download<double>(values, Length), $"result of the wrapper {kind}");
        }

        nint data = Upload(new int[3]), resident = Upload<long>([0, data, 3, 0]), self = Upload(new long[1]);
        Check(CallWithTwo("Number", 3, self, resident) == 0 && Download<int>(data, 3) is [3, 4, 5], "resident array");
        Check(CallWithTwo("Number", 4, self, resident) == 719, "a fault");
        Check(CallWithTwo("Number", 5000, self, resident) == 9, "too large a block");
        bias = 40;
        Check(CallWithTwo("Oldx46Programx46Bias", 1, data, 0) == 0 && Download<int>(data, 1) is [43], "a static field");
        bias = 1;
        Check(CallWithTwo("Oldx46Programx46Bias", 1, 0, 0) == 719, "a fault beside a static field");
        Check(CallWithTwo("Oldx46Programx46Bias", 0, data, 0) == 9, "an empty block beside a static field");
        Check(CallWithTwo("Oldx46Programx46Say", 1, self, data) == 0, "printing");
        Check(CallWithTwo("Oldx46Programx46Field", 1, self, data) == 801, "an object");
        if (flavor == "OMP") return;

        const string exchange = "Oldx46Programx46Exchange";
        nint results = Upload(new int[3]);
        Check(Find<TwoOnGpu>(exchange, "GridSync")(3, 1, 1, 1, 1, 1, 0, data, results) == 0
            && Download<int>(results, 3) is [12, 11, 10], "a grid barrier");
        Check(Find<TwoOnGpu>(exchange)(3, 1, 1, 1, 1, 1, 0, data, results) == 719, "a grid barrier without GridSync");
    }

    static void Main(string[] arguments)
    {
        string flavor = arguments[0], satellite = Path.Join(AppContext.BaseDirectory, arguments[1]);
        CheckWrappers(NativeLibrary.Load(satellite), flavor);
        CheckRunner(flavor == "OMP" ? HybRunner.OMP(satellite) : HybRunner.Cuda(satellite));
        Console.WriteLine($"{flavor} is right");
    }
}

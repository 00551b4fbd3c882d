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
        Check(CallWithTwo("Oldx46Programx46Bias", 1, data, 0) == 801, "a static field");
        Check(CallWithTwo("Oldx46Programx46Field", 1, self, data) == 801, "an object");
    }

    static void Main(string[] arguments)
    {
        string flavor = arguments[0], satellite = Path.Join(AppContext.BaseDirectory, arguments[1]);
        CheckWrappers(NativeLibrary.Load(satellite), flavor);
        CheckRunner(flavor == "OMP" ? HybRunner.OMP(satellite) : HybRunner.Cuda(satellite));
        Console.WriteLine($"{flavor} is right");
    }
}

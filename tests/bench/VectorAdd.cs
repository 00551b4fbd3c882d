using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

/// <summary>a[i] += b[i] over 16M doubles, against vector_add.cu.</summary>
public sealed unsafe class VectorAdd : Benchmark
{
    const int Count = 1 << 24;
    const long Bytes = Count * (long)sizeof(double);
    const int LaunchesPerRound = 50;

    [EntryPoint]
    public static void Add(int count, double[] a, double[] b) => Parallel.For(0, count, i => a[i] += b[i]);

    [DllImport("handwritten")]
    static extern cudaError_t vector_add_on_device(int count, IntPtr a, IntPtr b, IntPtr stream);

    [DllImport("handwritten")]
    static extern cudaError_t vector_add_from_host(int count, ref double a, ref double b, IntPtr deviceA, IntPtr deviceB);

    public override void Run(HybRunner runner)
    {
        HostToHost(runner);
        KernelAlone(runner);
    }

    static void HostToHost(HybRunner runner)
    {
        double[] ours = new double[Count], theirs = new double[Count], b = new double[Count];
        cuda.ERROR_CHECK(cuda.Malloc(out IntPtr deviceA, Bytes));
        cuda.ERROR_CHECK(cuda.Malloc(out IntPtr deviceB, Bytes));
        cuda.ERROR_CHECK(cuda.MallocHost(out IntPtr pinnedA, Bytes));
        cuda.ERROR_CHECK(cuda.MallocHost(out IntPtr pinnedB, Bytes));
        Fill(ours, b);
        Fill(theirs, b);
        Fill(View(pinnedA), View(pinnedB));
        dynamic kernels = runner.Wrap(new VectorAdd());
        void Handwritten(Span<double> sums, Span<double> terms) =>
            cuda.ERROR_CHECK(vector_add_from_host(Count, ref sums[0], ref terms[0], deviceA, deviceB));

        double[] times = Measure.Medians(
            () => Measure.HostMilliseconds(() => Handwritten(theirs, b)),
            () => Measure.HostMilliseconds(() => Handwritten(View(pinnedA), View(pinnedB))),
            () => Measure.HostMilliseconds(() => kernels.Add(Count, ours, b)));

        Check("CUDA", theirs, Measure.Calls);
        Check("CUDA with pinned arrays", View(pinnedA), Measure.Calls);
        Check("C#", ours, Measure.Calls);
        Console.WriteLine("Vector addition, 16M doubles, host arrays to host arrays (target: 3x)");
        Measure.Print("cudaMemcpy + kernel + cudaMemcpy", times[0], times[0]);
        Measure.Print("the same from pinned arrays", times[1], times[0]);
        Measure.Print("C#, ordinary arrays", times[2], times[0]);
        cuda.ERROR_CHECK(cuda.Free(deviceA));
        cuda.ERROR_CHECK(cuda.Free(deviceB));
        cuda.ERROR_CHECK(cuda.FreeHost(pinnedA));
        cuda.ERROR_CHECK(cuda.FreeHost(pinnedB));
    }

    static void KernelAlone(HybRunner runner)
    {
        using DoubleResidentArray ours = new(Count), theirs = new(Count), b = new(Count);
        Fill(ours.AsSpan(), b.AsSpan());
        Fill(theirs.AsSpan(), b.AsSpan());
        theirs.RefreshDevice();
        b.RefreshDevice();
        IntPtr deviceA = theirs.DevicePointer, deviceB = b.DevicePointer;
        cuda.ERROR_CHECK(cuda.StreamCreate(out cudaStream_t stream));
        dynamic kernels = runner.Wrap(new VectorAdd()).SetStream(stream);

        double[] times = Measure.Medians(
            () => Measure.DeviceMilliseconds(stream, LaunchesPerRound,
                () => cuda.ERROR_CHECK(vector_add_on_device(Count, deviceA, deviceB, stream))),
            () => Measure.DeviceMilliseconds(stream, LaunchesPerRound, () => kernels.Add(Count, ours, b)));

        theirs.RefreshHost();
        Check("CUDA", theirs.AsReadOnlySpan(), Measure.Calls * LaunchesPerRound);
        Check("C#", ours.AsReadOnlySpan(), Measure.Calls * LaunchesPerRound);
        Console.WriteLine("Vector addition, 16M doubles, the kernel alone (target: 0.95x)");
        Measure.Print("grid-stride kernel", times[0], times[0]);
        Measure.Print("C#, with bounds checks", times[1], times[0]);
        cuda.ERROR_CHECK(cuda.StreamDestroy(stream));
    }

    static Span<double> View(IntPtr address) => new((void*)address, Count);

    // Whole numbers, so that any number of additions is exact.
    static void Fill(Span<double> a, Span<double> b)
    {
        for (int i = 0; i < Count; i++) (a[i], b[i]) = (i, i % 1021 + 1);
    }

    static void Check(string contender, ReadOnlySpan<double> a, int additions)
    {
        for (int i = 0; i < Count; i++)
            if (a[i] != i + (double)additions * (i % 1021 + 1))
                throw new InvalidOperationException($"{contender}: a[{i}] is {a[i]} after {additions} additions");
    }
}

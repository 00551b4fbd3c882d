using Hybridizer.Runtime.CUDAImports;
using static Samples;

class Scene
{
    public float Gravity = 1, Speed;
}

// The samples of host code. They call this class by its usual name.
static class Program
{
    const int n = 4;
    static readonly HybRunner runner = HybRunner.Cuda();

    [EntryPoint]
    public static void Add(int count, float[] a, float[] b) => Parallel.For(0, count, i => a[i] += b[i]);

    [EntryPoint]
    static void Smooth(FloatResidentArray x) => x[0]++;

    [EntryPoint]
    static void Advance(Scene scene) => scene.Speed += scene.Gravity;

    [EntryPoint]
    static void Relax(FloatResidentArray from, FloatResidentArray to) => to[0] = from[0] * 0.9f;

    [EntryPoint]
    static void Price(float[] market, float[] result) => result[0] = 2 * market[0];

    [EntryPoint]
    static void Brighten(ResidentView2D<float> image) => image[^1, 1] += 2;

    // sample: views.md#one-kernel-over-spans.1.csharp

    public static void Check()
    {
        Launch();
        Await().Wait();
        LaunchInline();
        KeepData();
        UseViews();
        Record();
        UseEveryGpu();
        CallLibrary();
        Time();
        UsePrimitives();
    }

    static void Launch()
    {
        float[] a = [1, 2, 3, 4], b = [10, 20, 30, 40];
        // sample: runtime.md#the-runtime.1.csharp
        Expect(44, a[3]);
    }

    static async Task Await()
    {
        float[] a = [1, 2, 3, 4], b = [10, 20, 30, 40];
        // sample: async.md#awaiting-and-cancelling.1.csharp
        Expect(110, total);
    }

    static void LaunchInline()
    {
        float[] a = [1, 2, 3, 4], b = [10, 20, 30, 40];
        int rows = 2, columns = 3;
        var image = new int[rows, columns];
        // sample: inline-kernels.md#inline-kernels-and-results.1.csharp
        Each(runner, n, i => b[i] = i);
        Expect((44, 2, 3), (highest, image[1, 2], b[3]));
    }

    // sample: inline-kernels.md#which-lambdas-the-build-finds.1.csharp

    static void KeepData()
    {
        var smooth = runner.Bind(Smooth);
        // sample: runtime.md#keeping-data-on-the-device.1.csharp
        Expect(1001, first);

        var advance = runner.Bind(Advance);
        var scene = new Scene();
        // sample: runtime.md#keeping-data-on-the-device.2.csharp
        Expect(100, scene.Speed);
    }

    static void UseViews()
    {
        float[] values = new float[24];
        // sample: views.md#slices-and-views.1.csharp
        runner.Bind(AddTo)(image.Row(2), row);
        Expect(4, row[1]);
    }

    static void Record()
    {
        var relax = runner.Bind(Relax);
        using FloatResidentArray current = new(1) { [0] = 1 }, next = new(1);
        FloatResidentArray residual = current;
        // sample: runtime.md#recording-launches.1.csharp
        Expect(Enumerable.Range(0, 200).Aggregate(1f, (value, _) => value * 0.9f), current[0]);
    }

    static void UseEveryGpu()
    {
        float[] market = [21];
        float[][] results = [[0]];
        // sample: runtime.md#several-gpus.1.csharp
        Expect(42, results[0][0]);
    }

    // The stand-in device's memory is the host's.
    static unsafe void cublasSaxpy_v2(IntPtr handle, int count, float alpha, IntPtr x, int stepX, IntPtr y, int stepY)
    {
        for (int i = 0; i < count; i++) ((float*)y)[i * stepY] += alpha * ((float*)x)[i * stepX];
    }

    static void CallLibrary()
    {
        IntPtr handle = 0;
        using FloatResidentArray x = new(n) { [0] = 3 }, y = new(n) { [0] = 1 };
        // sample: interop.md#cublas-and-other-libraries.1.csharp
        Expect(7, first);
    }

    static void Time()
    {
        var smooth = runner.Bind(Smooth);
        using var x = new FloatResidentArray(n);
        // sample: performance.md#events.1.csharp
        Expect((100, true), (x[0], milliseconds > 0));
    }

    static void UsePrimitives()
    {
        using FloatResidentArray prices = new(2) { [0] = 5, [1] = 3 };
        using IntResidentArray orders = new(2) { [0] = 1, [1] = 4 };
        // sample: primitives.md#whole-arrays.1.csharp
        Expect((8, 4, 5), (total, orders[0], flags));
    }
}

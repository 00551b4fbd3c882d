using Hybridizer.Runtime.CUDAImports;

/// <summary>Loops over views, against the same loops over flat arrays; and fills and copies.</summary>
public sealed class Views : ProgramBenchmark
{
    const int SmallSide = 32, LargeSide = 2048, CheckedSide = 70;

    double worstRatio;

    [EntryPoint]
    public static void ProductFlat(float[] a, float[] b, int n) => Parallel.For(0, n, i =>
    {
        for (int j = 0; j < n; j++)
        {
            float sum = 0;
            for (int k = 0; k < n; k++) sum += a[i * n + k] * a[k * n + j];
            b[i * n + j] = sum;
        }
    });

    [EntryPoint]
    public static void Product(ResidentView2D<float> a, ResidentView2D<float> b) => Parallel.For(0, b.Rows, i =>
    {
        for (int j = 0; j < b.Columns; j++)
        {
            float sum = 0;
            for (int k = 0; k < a.Columns; k++) sum += a[i, k] * a[k, j];
            b[i, j] = sum;
        }
    });

    [EntryPoint]
    public static void StencilFlat(float[] a, float[] b, int n) => Parallel.For(1, n - 1, i =>
    {
        for (int j = 1; j < n - 1; j++)
            b[i * n + j] = a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j - 1] + a[i * n + j + 1];
    });

    [EntryPoint]
    public static void Stencil(ResidentView2D<float> a, ResidentView2D<float> b) => Parallel.For(1, a.Rows - 1, i =>
    {
        for (int j = 1; j < a.Columns - 1; j++) b[i, j] = a[i - 1, j] + a[i + 1, j] + a[i, j - 1] + a[i, j + 1];
    });

    [EntryPoint]
    public static void TransposeFlat(float[] a, float[] b, int n) => Parallel.For(0, n, i =>
    {
        for (int j = 0; j < n; j++) b[j * n + i] = a[i * n + j];
    });

    [EntryPoint]
    public static void Transpose(ResidentView2D<float> a, ResidentView2D<float> b) => Parallel.For(0, a.Rows, i =>
    {
        for (int j = 0; j < a.Columns; j++) b[j, i] = a[i, j];
    });

    [EntryPoint]
    public static void ScaleFlat(float[] a, float[] b, int n) => Parallel.For(0, n * n, i => b[i] = 2 * a[i]);

    [EntryPoint]
    public static void Scale(ResidentView<float> a, ResidentView<float> b) => ScaleSpan(a, b);

    static void ScaleSpan(ReadOnlySpan<float> a, Span<float> b)
    {
        for (int i = 0; i < b.Length; i++) b[i] = 2 * a[i];
    }

    public override Action<HybRunner> Check => runner => Compare(runner, CheckedSide, (_, _, _) => { });

    public override IEnumerable<(string, string)> Run(HybRunner runner, cudaStream_t stream)
    {
        List<(string, string)> rows = [];
        runner.SetStream(default);
        foreach (int side in new[] { SmallSide, LargeSide })
        {
            Compare(runner, side, (name, flat, view) =>
            {
                double[] times = Time(flat, view);
                worstRatio = Math.Max(worstRatio, times[1] / times[0]);
                rows.Add(($"{name}, {side}²: flat; views", $"{times[0]:F1} us; {times[1]:F1} us"));
            });
        }

        using FloatResidentArray x = new(LargeSide * LargeSide), y = new(x.Length);
        ResidentView2D<float> image = x.As2D(LargeSide, LargeSide), patch = image[8..72, 8..72];
        float[] part = new float[patch.Rows * patch.Columns];
        runner.Bind(Scale)(y, x);
        double[] copies =
            Time(() => x.Fill(1), () => x.CopyTo(y), () => patch.CopyTo(part), () => patch.CopyFrom(part));
        string[] names = ["`Fill`, 16 MiB", "`CopyTo` a resident array", "64² to the host", "64² from the host"];
        return rows.Concat(names.Zip(copies, (name, time) => (name, $"{time:F1} us")));
    }

    public override void Judge(Report report) =>
        report.Target("Loops over views", "within 15% of flat arrays", $"up to {worstRatio:F2}x", worstRatio <= 1.15);

    static double[] Time(params Action[] contenders)
    {
        Measure.Repeat(100, () => Array.ForEach(contenders, contender => contender()));
        return Measure.Medians(contenders, contender => 1000 * Measure.OnHost(contender), 5 * Measure.Rounds);
    }

    void Compare(HybRunner runner, int n, Action<string, Action, Action> time)
    {
        using FloatResidentArray a = [.. Enumerable.Range(0, n * n).Select(i => i % 7f)];
        using FloatResidentArray want = new(n * n), got = new(n * n);
        ResidentView2D<float> from = a.As2D(n, n), to = got.As2D(n, n);
        dynamic flat = runner.Wrap(this);
        var (product, stencil) = (runner.Bind(Product), runner.Bind(Stencil));
        var (transpose, scale) = (runner.Bind(Transpose), runner.Bind(Scale));
        (string Name, Action Flat, Action View)[] pairs =
        [
            ("product", () => flat.ProductFlat(a, want, n), () => product(from, to)),
            ("stencil", () => flat.StencilFlat(a, want, n), () => stencil(from, to)),
            ("transpose", () => flat.TransposeFlat(a, want, n), () => transpose(from, to)),
            ("plain loop over spans", () => flat.ScaleFlat(a, want, n), () => scale(a, got)),
        ];
        foreach (var (name, overFlat, overViews) in pairs)
        {
            overFlat();
            overViews();
            if (!want.ToArray().SequenceEqual(got.ToArray())) throw new InvalidDataException($"{name} differs");
            time(name, overFlat, overViews);
        }
    }
}

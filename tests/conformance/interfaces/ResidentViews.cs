using System;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Kernels over views and over spans of resident arrays, against the same methods called on the host.
public class ResidentViews : Case
{
    sealed class Volumes
    {
        public ResidentView3D<float> From, To;
    }

    [EntryPoint]
    static void Multiply(ResidentView2D<float> a, ResidentView2D<float> b, ResidentView2D<float> c) =>
        Parallel.For(0, c.Rows, i =>
        {
            for (int j = 0; j < c.Columns; j++)
            {
                float sum = 0;
                for (int k = 0; k < a.Columns; k++) sum += a[i, k] * b[k, j];
                c[i, j] = sum;
            }
        });

    [EntryPoint]
    static void Transpose(FloatResidentArray from, FloatResidentArray to, int n)
    {
        ResidentView2D<float> a = from.As2D(n, n)[1.., ..^2], b = to.As2D(n, n);
        Parallel.For(0, a.Rows, i =>
        {
            for (int j = 0; j < a.Columns; j++) b[j, i] = a[i, j];
        });
    }

    [EntryPoint]
    static void Smooth(Volumes volumes) => Parallel.For(1, volumes.From.Planes, z =>
    {
        for (int y = 0; y < volumes.From.Rows - 1; y++)
        {
            for (int x = 0; x < volumes.From.Columns; x++)
                volumes.To[z, y, x] = volumes.From[z - 1, y, x] + volumes.From[z, y + 1, x];
        }
    });

    [EntryPoint]
    static void Rearrange(ResidentView2D<float> image, ResidentView<float> sums)
    {
        image[..^1, ..^2].CopyTo(image[1.., 2..]);
        image[^3.., ..5].Fill(9);
        sums.Clear();
        sums[^4..].CopyFrom(image.Row(1)[..4]);
        Parallel.For(0, image.Rows, row =>
        {
            foreach (float value in image.Row(row)) sums[row] += value;
        });
    }

    [EntryPoint]
    static void AddTwice(ReadOnlySpan<float> x, Span<float> y)
    {
        for (int i = 0; i < y.Length; i++) y[i] += 2 * x[i];
    }

    [EntryPoint]
    static void AddResident(ResidentView<float> x, ResidentView<float> y) => AddTwice(x, y);

    [EntryPoint]
    static void Overrun(FloatResidentArray x, int kind, int index)
    {
        if (kind == 0) x[index] = 1;
        if (kind == 1) x.Slice(2)[index] = 1;
        if (kind == 2) x.As2D(3, 4)[0, index] = 1;
        if (kind == 3) x.As3D(2, 3, 2)[index, 0, 0] = 1;
        if (kind == 4) x.As2D(3, 4)[.., 1..index].Clear();
        if (kind == 5) x.AsSpan()[index] = 1;
        if (kind != 6) return;
        try
        {
            x.Slice(1, index)[0] = 1;
        }
        catch (ArgumentOutOfRangeException)
        {
            x[0] = -1;
        }
    }

    const int Side = 400;

    static void Compare(string what, Action<FloatResidentArray, FloatResidentArray> host,
        Action<FloatResidentArray, FloatResidentArray> launch)
    {
        float[] values = [.. Enumerable.Range(0, Side * Side).Select(i => i % 23 - 7f)];
        using FloatResidentArray x = new(values), other = new(x), want = new(values), got = new(values);
        host(x, want);
        launch(other, got);
        Expect.Same(want.ToArray(), got.ToArray(), what);
    }

    static void Compare<T>(HybRunner runner, T kernel, Action<T, FloatResidentArray, FloatResidentArray> call)
        where T : Delegate =>
        Compare(kernel.Method.Name, (x, y) => call(kernel, x, y), (x, y) => call(runner.Bind(kernel), x, y));

    public override void Check(HybRunner runner)
    {
        Compare(runner, Multiply, (run, x, y) =>
            run(x.As2D(Side, Side)[3.., 1..10], x.As2D(Side, Side)[5..14, 2..], y.As2D(Side, Side)[1..^2, ..^3]));
        Compare(runner, Transpose, (run, x, y) => run(x, y, Side));
        Compare(runner, Smooth, (run, x, y) =>
            run(new Volumes { From = x.As3D(16, 100, 100)[1..5, 2.., 3..], To = y.As3D(16, 100, 100) }));
        Compare(runner, Rearrange, (run, _, y) => run(y[..900].As2D(30, 30), y[1001..1040]));
        Compare(runner, AddResident, (run, x, y) =>
        {
            run(x[1..], y[3..]);
            run(y, y[1..50]);
        });
        Compare("spans", (x, y) => Add(AddTwice, x, y), (x, y) => Add(Bind(runner), x, y));

        using FloatResidentArray input = new(Enumerable.Repeat(1f, 12).ToArray());
        runner.Bind(AddTwice)(input[1..], new float[8]);
        if (runner.Flavor == "CUDA") Expect.Same(ResidentArrayStatus.NoAction, input.Status, "it stays on the device");
        CheckOverruns(runner, input);
    }

    delegate void OverSpans(ReadOnlySpan<float> x, Span<float> y);

    static OverSpans Bind(HybRunner runner) => runner.Bind<OverSpans>(AddTwice);

    static void Add(OverSpans add, FloatResidentArray x, FloatResidentArray y)
    {
        add(x, y);
        x[5] = 77;
        add(x[3..], y.Slice(1, 1000));
        add(y[2000..], y[..1000]);
        add(y, y);
    }

    static void CheckOverruns(HybRunner runner, FloatResidentArray x)
    {
        string[] messages =
        [
            "Index 12 is outside the bounds of length 12.", "Index 12 is outside the bounds of length 10.",
            "Index 12 is outside the bounds of length 4 in dimension 1.", "length 2 in dimension 0.",
            "A slice cannot start or end at 12, given the bounds of length 4 in dimension 1.",
            "Index 12 is outside the bounds of length 12.",
        ];
        var overrun = runner.Bind(Overrun);
        for (int kind = 0; kind < messages.Length; kind++)
        {
            Type type = kind == 4 ? typeof(ArgumentOutOfRangeException) : typeof(IndexOutOfRangeException);
            Expect.Throws(type, () => overrun(x, kind, 12), messages[kind], $"ResidentViews.cs({FirstOverrun + kind},");
            if (kind < 5) Expect.Throws(type, () => Overrun(x, kind, 12), messages[kind]);
        }
        overrun(x, 6, 12);
        Expect.Same(-1f, x[0], "caught");
    }

    const int FirstOverrun = 71;
}

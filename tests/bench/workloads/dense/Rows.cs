using Hybridizer.Runtime.CUDAImports;

/// <summary>Reductions along each row of a matrix that is 32 times as tall as it is wide.</summary>
public abstract class RowWise(string function) : Workload
{
    public override Sizes Sizes => new(32_768, 1189);

    public override Rival[] Rivals =>
    [
        new(Role.Port, function), new(Role.ByHand, $"{function}_ordered"), new(Role.Best, $"{function}_per_warp"),
        new(Role.Best, $"{function}_per_block"),
    ];

    public override object[] Numbers(int rows, Data[] data) => [rows, Columns(rows)];

    protected static int Columns(int rows) => rows / 32;

    protected static Data Matrix(int rows) => Data.Floats(rows * Columns(rows), 1, from: -1);
}

public sealed class Softmax() : RowWise("softmax")
{
    [EntryPoint]
    public static void Run(int rows, int columns, float[] x, float[] y) => Parallel.For(0, rows, row =>
    {
        float largest = float.NegativeInfinity, sum = 0;
        for (int c = 0; c < columns; c++) largest = Math.Max(largest, x[row * columns + c]);
        for (int c = 0; c < columns; c++)
        {
            float power = MathF.Exp(x[row * columns + c] - largest);
            y[row * columns + c] = power;
            sum += power;
        }
        for (int c = 0; c < columns; c++) y[row * columns + c] /= sum;
    });

    // Each platform has its own Exp.
    public override Tolerances Tolerances => new(Strict: 1e-5);

    public override Data[] Make(int rows) => [Matrix(rows), Data.Output<float>(rows * Columns(rows))];
}

public sealed class LayerNorm() : RowWise("layer_norm")
{
    const float Epsilon = 1e-5f;

    [EntryPoint]
    public static void Run(int rows, int columns, float[] x, float[] y, float[] gain, float[] bias) =>
        Parallel.For(0, rows, row =>
        {
            ReadOnlySpan<float> values = x.AsSpan(row * columns, columns);
            float mean = 0, squares = 0;
            foreach (float value in values) mean += value;
            mean /= columns;
            foreach (float value in values) squares += (value - mean) * (value - mean);
            float scale = 1 / MathF.Sqrt(squares / columns + Epsilon);
            for (int c = 0; c < columns; c++) y[row * columns + c] = (values[c] - mean) * scale * gain[c] + bias[c];
        });

    public override Data[] Make(int rows) =>
    [
        Matrix(rows), Data.Output<float>(rows * Columns(rows)), Data.Floats(Columns(rows), 2, from: -1),
        Data.Floats(Columns(rows), 3, from: -1),
    ];
}

public sealed class RowSum() : RowWise("row_sum")
{
    [EntryPoint]
    public static void Run(int rows, int columns, float[] x, float[] sums) => Parallel.For(0, rows, row =>
    {
        float sum = 0;
        for (int c = 0; c < columns; c++) sum += x[row * columns + c];
        sums[row] = sum;
    });

    public override Rival[] Rivals => [.. base.Rivals, new(Role.ByHand, "row_sum_wide")];

    public override Data[] Make(int rows) => [Matrix(rows), Data.Output<float>(rows)];
}

/// <summary>Where each row first has its largest value.</summary>
public sealed class ArgMax() : RowWise("arg_max")
{
    [EntryPoint]
    public static void Run(int rows, int columns, float[] x, int[] positions) => Parallel.For(0, rows, row =>
    {
        int position = 0;
        float largest = float.NegativeInfinity;
        for (int c = 0; c < columns; c++)
        {
            if (x[row * columns + c] > largest) (largest, position) = (x[row * columns + c], c);
        }
        positions[row] = position;
    });

    public override Data[] Make(int rows) => [Matrix(rows), Data.Output<int>(rows)];
}

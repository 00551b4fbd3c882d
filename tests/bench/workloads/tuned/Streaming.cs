using Hybridizer.Runtime.CUDAImports;

/// <summary>a[i] += b[i] over arrays that no cache holds.</summary>
public abstract class Streaming(int elementSize, string function) : Workload
{
    public override Sizes Sizes => new((256 << 20) / elementSize, (128 << 20) / elementSize, 10_007);

    public override Traits Traits => Traits.Tuned;

    public override Rival[] Rivals =>
    [
        new(Role.Port, function), new(Role.OpenMP, function),
        // An addition moves three arrays' worth of bytes, and a copy two.
        new(Role.Best, $"copy_{elementSize}_byte_elements")
        {
            Scale = 1.5,
            Reference = data => data[1].Values.CopyTo(data[0].Values, 0),
        },
    ];
}

public sealed class AddDouble() : Streaming(sizeof(double), "add_double")
{
    [EntryPoint]
    public static void Run(int count, double[] a, double[] b) => Parallel.For(0, count, i => a[i] += b[i]);

    public override Data[] Make(int count) =>
        [Data.Output<double>(count, i => Data.Noise(i, 1)), Data.Input(count, i => Data.Noise(i, 2) / 7.0)];
}

public sealed class AddFloat() : Streaming(sizeof(float), "add_float")
{
    [EntryPoint]
    public static void Run(int count, float[] a, float[] b) => Parallel.For(0, count, i => a[i] += b[i]);

    public override Data[] Make(int count) =>
        [Data.Output(count, i => Data.Noise(i, 1, -1, 1)), Data.Input(count, i => Data.Noise(i, 2, -1, 1))];
}

public sealed class AddByte() : Streaming(sizeof(byte), "add_byte")
{
    [EntryPoint]
    public static void Run(int count, byte[] a, byte[] b) => Parallel.For(0, count, i => a[i] += b[i]);

    public override Data[] Make(int count) =>
        [Data.Output(count, i => (byte)Data.Noise(i, 1)), Data.Input(count, i => (byte)Data.Noise(i, 2))];
}

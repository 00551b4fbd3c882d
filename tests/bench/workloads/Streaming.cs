using Hybridizer.Runtime.CUDAImports;

/// <summary>a[i] += b[i] over arrays that no cache holds.</summary>
public abstract class Streaming(int elementSize) : Workload
{
    public override Sizes Sizes => new((256 << 20) / elementSize, (128 << 20) / elementSize, 10_007);

    // An addition moves three arrays' worth of bytes, and a copy two.
    public override Limit Limit => new("device copy", $"copy_{elementSize}_byte_elements", 1.5,
        arrays => arrays[1].CopyTo(arrays[0], 0));
}

public sealed class AddDouble() : Streaming(sizeof(double))
{
    [EntryPoint]
    public static void Run(int count, double[] a, double[] b) => Parallel.For(0, count, i => a[i] += b[i]);

    public override string Baseline => "add_double";

    public override Data[] Make(int count) =>
        [Data.Output<double>(count, i => Data.Noise(i, 1)), Data.Input(count, i => Data.Noise(i, 2) / 7.0)];
}

public sealed class AddFloat() : Streaming(sizeof(float))
{
    [EntryPoint]
    public static void Run(int count, float[] a, float[] b) => Parallel.For(0, count, i => a[i] += b[i]);

    public override string Baseline => "add_float";

    public override Data[] Make(int count) =>
        [Data.Output(count, i => Data.Noise(i, 1, -1, 1)), Data.Input(count, i => Data.Noise(i, 2, -1, 1))];
}

public sealed class AddByte() : Streaming(sizeof(byte))
{
    [EntryPoint]
    public static void Run(int count, byte[] a, byte[] b) => Parallel.For(0, count, i => a[i] += b[i]);

    public override string Baseline => "add_byte";

    public override Data[] Make(int count) =>
        [Data.Output(count, i => (byte)Data.Noise(i, 1)), Data.Input(count, i => (byte)Data.Noise(i, 2))];
}

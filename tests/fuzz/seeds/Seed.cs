// Small, so that most of the fuzzers' changes fall on something that is read, and with one of each kind of thing.
interface IScale<T>
{
    T Apply(T value);
}

sealed class Twice : IScale<float>
{
    float IScale<float>.Apply(float value) => 2 * value;
}

[StructLayout(LayoutKind.Explicit, Size = 8)]
struct Bits
{
    [FieldOffset(0)] public float Value;
    [FieldOffset(0)] public int Raw;
}

[HybridRegisterTemplate(Specialize = typeof(Twice))]
static class Seed
{
    static int offset = 1;

    static ReadOnlySpan<byte> Table => [1, 2, 3, 4];

    [IntrinsicFunction("abs")]
    static int Size(int value) => value;

    static T Pick<T>(T[,] cells, int at) => cells[at, offset];

    [EntryPoint("run")]
    [LaunchBounds(128, 1)]
    static void Run([Out] float[] results, Bits[,] cells, IScale<float> scale) => Parallel.For(0, results.Length, i =>
    {
        try
        {
            Bits bits = Pick(cells, Size(i));
            results[i] = i switch { 0 => bits.Value, 1 => Table[bits.Raw], 2 => 0.5f, _ => scale.Apply(i) };
        }
        finally
        {
            if (i < 0) throw new InvalidOperationException("negative");
        }
    });
}

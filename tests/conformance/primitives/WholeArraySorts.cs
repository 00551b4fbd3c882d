using System.Numerics;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

// Sort gives the bits that LINQ's stable sort gives, for keys of each size and kind.
public class WholeArraySorts : Case
{
    public record struct Item(int Place, byte Mark, double Weight);

    public override void Check(HybRunner runner)
    {
        foreach (int length in new[] { 0, 1, 2, 33, 4096, 4097, 70_001 }) CheckKeys(runner, AnyBits<int>(length));
        CheckKeys(runner, [.. Enumerable.Repeat(-1, 5000), int.MaxValue, int.MinValue]);
        CheckKeys(runner, AnyBits<byte>(5000));
        CheckKeys(runner, [.. AnyBits<Half>(5000), Half.Zero, Half.NegativeZero]);
        CheckKeys(runner, [0.0, -0.0, 0.0, double.NaN, double.NegativeInfinity, -double.NaN, .. AnyBits<double>(9000)]);
        // On CUDA, floating-point keys go to CUB unless there is a NaN.
        CheckKeys(runner, [0.0, -0.0, .. AnyBits<double>(9000).Where(double.IsFinite), 0.0, -0.0]);
        float[] few = [.. AnyBits<sbyte>(20_000).Select(value => value == 0 ? -0f : value / 4 / 3f)];
        CheckItems(runner, few[..300]);
        CheckItems(runner, [float.PositiveInfinity, float.Epsilon, .. few, -float.Epsilon, float.NegativeInfinity]);
        CheckItems(runner, [.. few, float.NaN]);
        // On a GPU, only this many make a block of our own kernels take several tiles.
        if (runner.Flavor == "CUDA") CheckKeys(runner, AnyBits<Half>(2048 * 4096 + 4099));

        try
        {
            runner.Sort(new ResidentArrayGeneric<int>(1L << 31));
            throw new Mismatch("too many keys were not refused");
        }
        catch (ArgumentException) { }
    }

    static T[] AnyBits<T>(int length) where T : unmanaged
    {
        T[] values = new T[length];
        new Random(length).NextBytes(MemoryMarshal.AsBytes(values.AsSpan()));
        return values;
    }

    static void CheckKeys<T>(HybRunner runner, T[] values) where T : unmanaged, INumber<T>
    {
        using ResidentArrayGeneric<T> keys = new(values.Length);
        values.CopyTo(keys.AsSpan());
        runner.Sort(keys);
        ReadOnlySpan<byte> want = MemoryMarshal.AsBytes<T>([.. values.Order()]);
        Expect.Same(want.Length, want.CommonPrefixLength(MemoryMarshal.AsBytes(keys.AsReadOnlySpan())),
            $"right bytes of {values.Length} keys of {typeof(T).Name}");
    }

    static void CheckItems(HybRunner runner, float[] values)
    {
        Item[] given = [.. values.Select((value, i) => new Item(i, (byte)i, value))];
        using FloatResidentArray keys = new(values.Length);
        using ResidentArrayGeneric<Item> items = new(values.Length);
        values.CopyTo(keys.AsSpan());
        given.CopyTo(items.AsSpan());
        runner.Sort(keys, items);
        Expect.Same([.. values.Order()], keys.ToArray(), "keys");
        Expect.Same([.. given.OrderBy(item => values[item.Place])], items.ToArray(), "items");
    }
}

using Hybridizer.Runtime.CUDAImports;

// Reductions and scans of resident arrays, at lengths around each edge of a run, a tile and a level of tiles.
public class WholeArrayScans : Case
{
    /// <summary>x => Scale * x + Offset. Composition is associative but not commutative.</summary>
    public record struct Affine(int Scale, int Offset, short Steps);

    static readonly int[] Lengths = [0, 1, 15, 16, 17, 513, 4095, 4096, 4097, 100_003];

    static Affine Then(Affine a, Affine b) =>
        new(a.Scale * b.Scale, a.Offset * b.Scale + b.Offset, (short)(a.Steps + b.Steps));

    public override void Check(HybRunner runner)
    {
        Random random = new(1);
        foreach (int length in Lengths)
        {
            CheckIntegers(runner, Make(length, _ => random.Next(int.MinValue, int.MaxValue)));
            CheckOrder(runner, Make(length, _ => new Affine(random.Next() | 1, random.Next(), 1)));
            CheckRounding(runner, Make(length, _ => (random.NextSingle() - 0.5f) * (1 << random.Next(20))));
        }
        cuda.ERROR_CHECK(cuda.StreamCreate(out cudaStream_t stream));
        CheckIntegers(runner.SetStream(stream), Make(4096 * 4096 + 5, i => i * 7919));
        Parallel.For(1, 5, seed => CheckIntegers(runner, Make(30_000, i => i * seed)));
        runner.SetStream(default);
        cuda.ERROR_CHECK(cuda.StreamDestroy(stream));
        CheckExtremes(runner);
        CheckUnalignedMemory(runner);
        CheckRefusals(runner);
    }

    static T[] Make<T>(int length, Func<int, T> element) => [.. Enumerable.Range(0, length).Select(element)];

    static ResidentArrayGeneric<T> Resident<T>(params T[] values) where T : unmanaged => new(values);

    /// <summary>The exclusive scan, and from the second element on the inclusive one.</summary>
    static T[] Prefixes<T>(T[] values, T identity, Func<T, T, T> combine)
    {
        T[] prefixes = [identity, .. values];
        for (int i = 1; i < prefixes.Length; i++) prefixes[i] = combine(prefixes[i - 1], prefixes[i]);
        return prefixes;
    }

    static void Same<T>(ReadOnlySpan<T> want, ResidentArrayGeneric<T> got, string what)
        where T : unmanaged, IEquatable<T> =>
        Expect.Same(want.Length, want.CommonPrefixLength(got.AsReadOnlySpan()), $"right elements of {what}");

    static void CheckIntegers(HybRunner runner, int[] values)
    {
        int[] prefixes = Prefixes(values, 0, (a, b) => a + b);
        using ResidentArrayGeneric<int> array = Resident(values), results = new(values.Length);
        Expect.Same(prefixes[^1], runner.Sum(array), $"Sum of {values.Length}");
        runner.InclusiveSum(array, results);
        Same(prefixes.AsSpan(1), results, "InclusiveSum");
        runner.ExclusiveSum(array, array);
        Same(prefixes.AsSpan(..^1), array, "ExclusiveSum in place");
    }

    static void CheckOrder(HybRunner runner, Affine[] values)
    {
        Affine identity = new(1, 0, 0);
        Affine[] prefixes = Prefixes(values, identity, Then);
        using ResidentArrayGeneric<Affine> array = Resident(values), results = new(values.Length);
        Expect.Same(prefixes[^1], runner.Reduce(array, identity, Then), $"Reduce of {values.Length}");
        runner.ExclusiveScan(array, results, identity, Then);
        Same(prefixes.AsSpan(..^1), results, "ExclusiveScan");
        runner.InclusiveScan(array, array, identity, (a, b) => Then(a, b));
        Same(prefixes.AsSpan(1), array, "InclusiveScan in place");
    }

    // Every flavor must round as the bracketing in docs/primitives.md does.
    static void CheckRounding(HybRunner runner, float[] values)
    {
        using ResidentArrayGeneric<float> array = Resident(values);
        float[] totals = values;
        while (totals.Length > 1) totals = TileTotals(totals);
        Expect.Same(totals.FirstOrDefault(), runner.Sum(array), $"Sum of {values.Length} floats");
        runner.ExclusiveSum(array, array);
        Expect.Same(ExclusiveSums(values), array.ToArray(), $"ExclusiveSum of {values.Length} floats");
    }

    static float InOrder(IEnumerable<float> values) => values.Aggregate((a, b) => a + b);

    static float Pairwise(float[] values) =>
        values.Length == 1 ? values[0] : Pairwise([.. values.Chunk(2).Select(InOrder)]);

    static float[] TileTotals(float[] values) =>
        [.. values.Chunk(16).Select(InOrder).Chunk(32).Select(Pairwise).Chunk(8).Select(InOrder)];

    // A warp's scan brackets its first n runs as a pairwise sum that starts from the last.
    static float[] ExclusiveSums(float[] values)
    {
        float[] carries = values.Length > 4096 ? ExclusiveSums(TileTotals(values)) : [0];
        List<float> sums = [];
        foreach (float[] tile in values.Chunk(4096))
        {
            float carry = carries[sums.Count / 4096];
            foreach (float[] warp in tile.Chunk(512))
            {
                float[] earlier = [];
                foreach (float[] run in warp.Chunk(16))
                {
                    float before = earlier is [] ? carry : carry + Pairwise(earlier);
                    sums.AddRange(Prefixes(run, before, (a, b) => a + b)[..^1]);
                    earlier = [InOrder(run), .. earlier];
                }
                carry += Pairwise(earlier);
            }
        }
        return [.. sums];
    }

    static void CheckExtremes(HybRunner runner)
    {
        using ResidentArrayGeneric<long> large = Resident(Make(5000, i => long.MaxValue - 9 - i));
        Expect.Same(long.MaxValue - 9 - 4999, runner.Min(large), "Min");
        using ResidentArrayGeneric<double> values = Resident(Make(5000, i => double.NegativeInfinity));
        Expect.Same(double.NegativeInfinity, runner.Max(values), "Max of infinities");
        (values[17], values[4500]) = (-0.0, 0.0);
        Expect.Same(0.0, runner.Max(values), "Max of zeros");
        values[4500] = -double.Epsilon;
        Expect.Same(-0.0, runner.Max(values), "Max of negative numbers");
        values[4200] = double.NaN;
        Expect.Same(double.NaN, runner.Max(values), "Max with a NaN");
    }

    static void CheckUnalignedMemory(HybRunner runner)
    {
        using ResidentArrayGeneric<int> whole = Resident(Make(101, _ => 1)), rest = new(100);
        rest.DevicePointer = whole.DevicePointer + sizeof(int);
        runner.InclusiveSum(rest, rest);
        Same(Make(100, i => i + 1), rest, "InclusiveSum at an odd address");
    }

    static void CheckRefusals(HybRunner runner)
    {
        using ResidentArrayGeneric<int> two = Resident(int.MaxValue, 1), three = new(3);
        Expect.Throws<ArgumentException>(() => runner.InclusiveSum(two, three), "2 and 3");
        Expect.Throws<InvalidOperationException>(() => runner.Min(new ResidentArrayGeneric<long>(0)), "no elements");
        Expect.Throws<OverflowException>(() => runner.Reduce(two, 0, (a, b) => checked(a + b)), "Scans.cs");
        Expect.Throws<NotSupportedException>(() => runner.Record(() => runner.Sum(two)), "cannot be recorded");
        Expect.Throws<EntryPointNotFoundException>(
            () => HybPrimitives.Sum(runner, (dynamic)Resident<short>(1)), "dynamic");
    }
}

using Hybridizer.Runtime.CUDAImports;

// Where, ArgMin and ArgMax, at lengths around the edges of warps, tiles, blocks and the look-back's window.
public class Selections : Case
{
    public record struct Particle(double Mass, int Age);

    public override void Check(HybRunner runner)
    {
        Random random = new(2);
        foreach (int length in new[] { 0, 1, 33, 512, 4096, 4097, 15_360, 15_361, 100_003, 3_000_017 })
        {
            int[] values = [.. Enumerable.Range(0, length).Select(_ => random.Next(1000))];
            foreach (int limit in new[] { 0, 3, 500, 1000 }) CheckWhere(runner, values, limit);
            if (length == 0) continue;
            using IntResidentArray resident = new(values);
            Expect.Same(Array.IndexOf(values, values.Min()), runner.ArgMin(resident), $"ArgMin of {length}");
            values[^1] = 1000;
            Expect.Same(length - 1, runner.ArgMax(values), $"ArgMax of {length}");
        }

        Particle[] particles = [.. Enumerable.Range(0, 20_000).Select(i => new Particle(i, i % 9))];
        Expect.Same([.. particles.Where(p => p.Age < 4)], runner.Where(particles, p => p.Age < 4), "structs");
        CheckSpecialNumbers(runner);

        // All of the first blocks fault, and the later ones must not wait for them.
        int[] divisors = [.. Enumerable.Range(0, 100_000).Select(i => i / 20_000)];
        Expect.Throws<DivideByZeroException>(() => runner.Where(divisors, d => 6 / d > 2), "Selections.cs");
        Expect.Throws<ArgumentException>(() => runner.Where(divisors, new int[5], d => d > 9), "100000 and 5");
        Expect.Throws<InvalidOperationException>(() => runner.ArgMin(Array.Empty<int>()), "no elements");
    }

    static void CheckWhere(HybRunner runner, int[] values, int limit)
    {
        int[] want = Array.FindAll(values, value => value < limit);
        string what = $"{values.Length} values below {limit}";
        using IntResidentArray resident = new(values);
        using ResidentArrayGeneric<int> selected = runner.Where(resident, value => value < limit);
        Expect.True(want.AsSpan().SequenceEqual(selected.ToArray()), what);
        Expect.Same(want.Length, runner.Where(resident, resident, value => value < limit), $"count of {what}");
        Expect.True(resident.AsReadOnlySpan().SequenceEqual([.. want, .. values[want.Length..]]), $"{what}, in place");
    }

    static void CheckSpecialNumbers(HybRunner runner)
    {
        float[] values = new float[9000];
        Expect.Same(0, runner.ArgMin(values), "the first of equals");
        values[8000] = values[5000] = -0f;
        Expect.Same((5000, 0), (runner.ArgMin(values), runner.ArgMax(values)), "zeros");
        (values[7], values[8999], values[6000]) = (float.NegativeInfinity, float.NaN, -float.NaN);
        Expect.Same((6000, 6000), (runner.ArgMin(values), runner.ArgMax(values)), "NaNs");
        Array.Fill(values, float.PositiveInfinity);
        Expect.Same(0, runner.ArgMin(values), "infinities");
    }
}

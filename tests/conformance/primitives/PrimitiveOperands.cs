using Hybridizer.Runtime.CUDAImports;

// The primitives on ordinary arrays, slices and kept arrays, and in recordings.
public class PrimitiveOperands : Case
{
    const int Length = 10_000;

    [EntryPoint]
    static void Double(int[] values) => Parallel.For(0, values.Length, i => values[i] *= 2);

    static int[] Make() => [.. Enumerable.Range(0, Length).Select(i => i * 7919 % 1009)];

    static int[] Sums(IEnumerable<int> values, int sum = 0) => [.. values.Select(value => sum += value)];

    public override void Check(HybRunner runner)
    {
        CheckOrdinary(runner);
        CheckSlices(runner);
        CheckKept(runner);
        CheckRecorded(runner);
    }

    static void CheckOrdinary(HybRunner runner)
    {
        int[] values = Make(), results = new int[Length], items = [.. Enumerable.Range(0, Length)];
        Expect.Same(values.Sum(), runner.Sum(values), "Sum");
        Expect.Same(values.Max(), runner.Max(values.ToList()), "Max of a list");
        runner.InclusiveSum(values, results);
        Expect.Same(Sums(values), results, "InclusiveSum");
        ArraySegment<int> middle = new(values, 3, Length - 9);
        runner.InclusiveSum(middle, middle);
        Expect.Same([.. Make()[..3], .. Sums(Make()[3..^6]), .. Make()[^6..]], values, "a segment in place");
        int[] unsorted = Make(), keys = Make();
        runner.Sort(keys, items);
        Expect.Same([.. unsorted.Order()], keys, "keys");
        Expect.Same([.. Enumerable.Range(0, Length).OrderBy(i => unsorted[i])], items, "items");
        Array.Fill(results, -1);
        int[] odd = Array.FindAll(unsorted, value => value % 2 == 1);
        Expect.Same(odd.Length, runner.Where(unsorted, results, value => value % 2 == 1), "count");
        Expect.Same([.. odd, .. Enumerable.Repeat(-1, Length - odd.Length)], results, "Where");
    }

    static void CheckSlices(HybRunner runner)
    {
        int[] values = Make();
        using IntResidentArray array = new(values);
        Expect.Same(values[1..^2].Sum(), runner.Sum(array[1..^2]), "Sum of a slice");
        Expect.Same(values[100..].Sum(), runner.Sum(array.As2D(100, 100)[1.., ..]), "Sum of rows");
        Expect.Same(values.Where((_, i) => i % 100 > 0).Sum(), runner.Sum(array.As2D(100, 100)[.., 1..]), "of columns");
        Expect.Same(0, runner.Sum(default(ResidentView<int>)), "Sum of nothing");
        runner.InclusiveSum(array[1..5000], array[5001..]);
        runner.Sort(array[3..4999]);
        Expect.Same([.. values[..3], .. values[3..4999].Order(), .. values[4999..5001], .. Sums(values[1..5000])],
            array.ToArray(), "slices");
        Expect.Throws<ArgumentException>(() => runner.InclusiveSum(array[1..], array[..^1]), "overlap");
        Expect.Throws<ArgumentException>(() => runner.Sum(array, array[..2]), "one element");
    }

    static void CheckKept(HybRunner runner)
    {
        int[] values = Make();
        using (runner.KeepResident(values))
        {
            runner.Bind(Double)(values);
            Expect.Same(2 * Make().Sum(), runner.Sum(values), "Sum of what a kernel has written");
            runner.Sort(values);
        }
        Expect.Same([.. Make().Order().Select(value => 2 * value)], values, "a kept array");
    }

    static void CheckRecorded(HybRunner runner)
    {
        using IntResidentArray values = new(Length), odd = new(Length), sums = new(Length), found = new(4);
        using HybRecording recording = runner.Record(() =>
        {
            runner.Sum(values, found[0..1]);
            runner.ArgMax(values, found[1..2]);
            runner.Where(values, odd, found[2..3], value => value % 2 == 1);
            runner.Sort(values);
            runner.InclusiveSum(values, sums);
            runner.Reduce(values, found[3..4], 0, (a, b) => a ^ b);
        });
        foreach (int factor in new[] { 1, -3 })
        {
            int[] given = [.. Make().Select(value => value * factor + 500)];
            int[] wanted = Array.FindAll(given, value => value % 2 == 1);
            values.CopyFrom(given);
            runner.TrimMemory();
            recording.Replay();
            Expect.Same([given.Sum(), Array.IndexOf(given, given.Max()), wanted.Length, given.Aggregate((a, b) => a ^ b)],
                found.ToArray(), "recorded results");
            Expect.Same(wanted, odd[..wanted.Length].ToArray(), "recorded Where");
            Expect.Same(Sums(given.Order()), sums.ToArray(), "recorded Sort and InclusiveSum");
        }
        Expect.Throws<NotSupportedException>(() => runner.Record(() => runner.Sort(Make())), "resident");
    }
}

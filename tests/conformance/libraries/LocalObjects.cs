// Objects that the build removes must act as they do in .NET: in identity, aliasing and faults, and where some escape.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class LocalObjects : Case
{
    public class Cell(int value, Cell? next = null)
    {
        public int Value = value;
        public Cell? Next = next;
    }

    struct Counter : IComparable<int>
    {
        public int Calls;
        public int CompareTo(int other) => Calls += other;
    }

    sealed class Backwards : List<int>, IEnumerable<int>
    {
        IEnumerator<int> IEnumerable<int>.GetEnumerator()
        {
            for (int k = Count - 1; k >= 0; k--) yield return this[k];
        }
    }

    static Cell Made(int value) => new(value);

    static int Aliased(int i)
    {
        Cell first = Made(1), second = i % 2 == 0 ? first : Made(2), before = first;
        for (int k = 0; k < i % 5; k++) (before, first, second) = (first, second, k == 2 ? Made(k) : first);
        ref int place = ref i % 3 == 0 ? ref first.Value : ref second.Value;
        place += 10;
        return before.Value * 10000 + first.Value * 100 + second.Value + (first == second ? 1000000 : 0);
    }

    static int Chained(int i)
    {
        Cell? head = null;
        for (int k = 0; k < i % 9; k++) head = new Cell(k + Made(i).Value, head);
        int sum = 0;
        for (; head != null; head = head.Next) sum = 2 * sum + head.Value;
        return sum;
    }

    static int Escaping(int i, Cell?[] kept)
    {
        Cell inner = Made(i), outer = new(1, inner);
        if (i % 4 == 0) kept[i] = outer;
        inner.Value += Enumerable.Range(0, 3).Sum(k => k + outer.Value++);
        return kept[i]?.Next!.Value ?? -1;
    }

    static int Boxed(int i)
    {
        IComparable<int> box = new Counter();
        Func<int, int> bound = box.CompareTo;
        box.CompareTo(i);
        return bound(3) + ((Counter)box).Calls + (box is Counter ? 100 : 0);
    }

    static int Deferred(int i)
    {
        int calls = 0, limit = 0;
        IEnumerable<int> query = Enumerable.Range(i, 6).Select(k => k + calls++).Where(x => x % 3 >= limit);
        limit = 1;
        using IEnumerator<int> held = query.GetEnumerator();
        held.MoveNext();
        return query.Sum() + 7 * held.Current + 100 * calls;
    }

    static int AtTheEnd(int i) =>
        Enumerable.Range(int.MaxValue - i % 4, i % 4 + 1).Count(k => k > 0) +
        Enumerable.Range(int.MaxValue - 2, 3).Select(k => k & 7).Skip(i % 5 - 1).Take(int.MaxValue).Sum(k => k + 1);

    static int Ordered(IEnumerable<int> items, List<int> list) =>
        items.Aggregate(0, (hash, x) => hash * 7 + x) + list.Zip(items, (x, y) => x * y).Sum();

    static int Sorted(int i)
    {
        var keys = new List<long>();
        for (int k = 0; k < i * 7; k++) keys.Add(i % 3 == 0 ? k * 7919 % 61 : i % 3 == 1 ? Math.Min(k, i * 7 - k) : -k);
        keys.Sort();
        return keys.Aggregate(0, (hash, key) => hash * 31 + (int)key);
    }

    static IEnumerable<int> Guarded(Cell log, int count)
    {
        try
        {
            for (int k = 0; k < count; k++) yield return 60 / (4 - k);
        }
        finally
        {
            log.Value += 1000;
        }
    }

    static int Handled(int i)
    {
        Cell log = Made(0);
        try
        {
            log.Value += Guarded(log, i % 7).Select(x => ++log.Value + x * (i % 11 == 0 ? 1 << 25 : 1)).Take(5).Sum();
            return log.Value + Enumerable.Range(0, i % 3).Max();
        }
        catch (DivideByZeroException)
        {
            return -log.Value;
        }
        catch (SystemException)
        {
            return log.Value * 3 + 1;
        }
    }

    [EntryPoint]
    public static void Run(Cell?[] kept, IEnumerable<int>[] sequences, List<int>[] lists, int[][] results) =>
        Parallel.For(0, results.Length, i =>
        {
            int[] row = results[i];
            (row[0], row[1], row[2], row[3]) = (Aliased(i), Chained(i), Escaping(i, kept), Boxed(i));
            (row[4], row[5], row[6]) = (Deferred(i), AtTheEnd(i), Sorted(i));
            row[7] = Ordered(sequences[i % sequences.Length], lists[i % lists.Length]);
            row[8] = Handled(i);
        });

    [EntryPoint]
    public static void Add(int window, int[] values, int[] sums) =>
        Parallel.For(0, sums.Length, i => sums[i] = Enumerable.Range(i, window).Sum(k => values[k]));

    public override void Check(HybRunner runner)
    {
        List<int>[] lists = [[], [1, 2, 3], new Backwards { 4, 5, 6 }];
        IEnumerable<int>[] sequences = [new[] { 7, 8 }, new Queue<int>([9, 1]), .. lists];
        int[][] Rows() => [.. Enumerable.Range(0, 60).Select(_ => new int[9])];
        int[][] want = Rows(), got = Rows();
        Run(new Cell?[60], sequences, lists, want);
        runner.Bind(Run)(new Cell?[60], sequences, lists, got);
        for (int i = 0; i < want.Length; i++) Expect.Same(want[i], got[i], $"row {i}");

        // The sum overflows on its way, though the whole would fit.
        int[] values = new int[40], sums = new int[32];
        (values[20], values[21], values[22]) = (int.MaxValue, 1, -2);
        var add = runner.Bind(Add);
        Expect.Throws<OverflowException>(() => add(3, values[20..], new int[1]));
        Expect.Throws<ArgumentOutOfRangeException>(() => add(-1, values, sums));
        Expect.Throws<IndexOutOfRangeException>(() => add(10, new int[40], sums));
        add(1, values, sums);
        Expect.Same(values[..32], sums);
    }
}

using System;
using System.Collections.Frozen;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Collections.ObjectModel;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Collections and comparers whose classes are internal to .NET, which picks them by their data.
public class InternalTables : Case
{
    [EntryPoint]
    static void Numbers(IReadOnlyDictionary<int, int> table, IReadOnlyList<int> list, int[] results) =>
        Parallel.For(0, results.Length, i =>
        {
            results[i] = table.GetValueOrDefault(i - 3, -1) + list[i % list.Count];
            foreach (var (key, value) in table) results[i] = 3 * results[i] + key - value;
            foreach (int item in list) results[i] = 5 * results[i] + item;
        });

    [EntryPoint]
    static void Words(FrozenSet<string> set, StringComparer comparer, string[] words, int[] results) =>
        Parallel.For(0, words.Length,
            i => results[i] = (set.Contains(words[i]) ? 10 : 0) + Math.Sign(comparer.Compare(words[i], "item_7")));

    public override void Check(HybRunner runner)
    {
        foreach (var (count, step) in new[] { (0, 1), (3, 50), (8, 1), (60, 1), (60, 1001) })
        {
            Dictionary<int, int> plain = Enumerable.Range(0, count).ToDictionary(i => i * step, i => i * i);
            IReadOnlyDictionary<int, int>[] tables =
            [
                plain.ToFrozenDictionary(), plain.ToImmutableDictionary(), plain.ToImmutableSortedDictionary(),
                plain.AsReadOnly(),
            ];
            IReadOnlyList<int>[] lists =
            [
                [count, step], ImmutableArray.Create(1, 2, 3), ImmutableList.Create(4, 5),
                new ReadOnlyCollection<int>([6]),
            ];
            for (int which = 0; which < tables.Length; which++)
            {
                int[] want = new int[120], got = new int[120];
                Numbers(tables[which], lists[which], want);
                runner.Bind(Numbers)(tables[which], lists[which], got);
                Expect.Same(want, got, $"{tables[which].GetType().Name} and {lists[which].GetType().Name}");
            }
        }

        Func<int, string>[] spellings =
        [
            i => $"item_{i}", i => $"{i}_item", i => new string('a', i + 1), i => $"{(char)('é' + i)}tem",
            i => $"{i % 5}k{i / 5}",
        ];
        foreach (Func<int, string> spell in spellings)
        {
            string[] words =
                [.. Enumerable.Range(0, 40).SelectMany(i => new[] { spell(i), spell(i).ToUpperInvariant() })];
            foreach (StringComparer comparer in new[] { StringComparer.Ordinal, StringComparer.OrdinalIgnoreCase })
            {
                FrozenSet<string> set = Enumerable.Range(0, 25).Select(spell).ToFrozenSet(comparer);
                int[] want = new int[words.Length], got = new int[words.Length];
                Words(set, comparer, words, want);
                runner.Bind(Words)(set, comparer, words, got);
                Expect.Same(want, got, set.GetType().Name);
            }
        }
    }
}

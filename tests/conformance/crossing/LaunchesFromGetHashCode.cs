using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The host fills a kernel's new tables while it stores the results. A launch from there runs, unless it would wait for
// the one that it interrupts.
public class LaunchesFromGetHashCode : Case
{
    static Action? launch;

    public sealed class Row
    {
        public int Count;
        public HashSet<Key>? Keys;
    }

    public sealed class Key
    {
        public override int GetHashCode()
        {
            LaunchOnHost();
            return RuntimeHelpers.GetHashCode(this);
        }
    }

    [IntrinsicFunction("__threadfence")]
    static void LaunchOnHost() => launch?.Invoke();

    [EntryPoint]
    static void Fill(Row[] rows) => Parallel.For(0, rows.Length, i =>
    {
        rows[i].Count++;
        if (i % 1000 == 0) rows[i].Keys = [new Key()];
    });

    [EntryPoint]
    static void Count(Row row) => row.Count++;

    public override void Check(HybRunner runner)
    {
        var fill = runner.Bind(Fill);
        var count = runner.Bind(Count);
        void FillAndCount(Row[] rows, Row counted)
        {
            launch = () => count(counted);
            try
            {
                fill(rows);
            }
            finally
            {
                launch = null;
            }
        }

        foreach (int length in new[] { 1, 50_000 })
        {
            Row[] rows = [.. Enumerable.Range(0, length).Select(_ => new Row())];
            var other = new Row();
            FillAndCount(rows, other);
            for (int i = 0; i < length; i += 1000) Expect.True(rows[i].Keys!.Contains(rows[i].Keys!.Single()), "a key");
            Expect.True(other.Count > 0, "the inner launches");

            for (int i = 0; i < length; i += 1000) rows[i].Keys = null;
            Expect.Throws<NotSupportedException>(() => FillAndCount(rows, rows[0]), "GetHashCode", "hash table");
            using (runner.KeepResident(rows))
                Expect.Throws<NotSupportedException>(() => FillAndCount(rows, rows[0]), "GetHashCode");
            Expect.True(rows.All(row => row.Count == 3), "the other results");
        }
    }
}

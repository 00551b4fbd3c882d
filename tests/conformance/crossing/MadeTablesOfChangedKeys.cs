using System.Collections.Generic;
using System.Linq;
using Hybridizer.Runtime.CUDAImports;

// A new table is hashed on the host by what the kernel left in its keys, wherever they are.
public class MadeTablesOfChangedKeys : Case
{
    public sealed record Key
    {
        public int Id;
    }

    public sealed class Holder
    {
        public object? Table;
    }

    [EntryPoint]
    static void Number(Holder holder, Key[] keys)
    {
        HashSet<Key> table = [];
        for (int i = 0; i < keys.Length; i++)
        {
            keys[i].Id = i + 1;
            table.Add(keys[i]);
        }
        holder.Table = table;
    }

    public override void Check(HybRunner runner)
    {
        foreach ((int count, bool keepsKeys, bool keepsHolder) in new[]
            { (5, false, false), (60_000, false, false), (5, true, false), (5, false, true), (5, true, true) })
        {
            var holder = new Holder();
            Key[] keys = [.. Enumerable.Range(0, count).Select(_ => new Key())];
            using (keepsHolder ? runner.KeepResident(holder) : null)
            using (keepsKeys ? runner.KeepResident(keys) : null)
                runner.Bind(Number)(holder, keys);
            var table = (HashSet<Key>)holder.Table!;
            Expect.True(table.Count == count && keys.All(table.Contains), $"{count}, {keepsKeys}, {keepsHolder}");
        }
    }
}

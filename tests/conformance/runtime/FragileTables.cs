using System;
using System.Collections.Generic;
using Hybridizer.Runtime.CUDAImports;

// A table that the host built with hash codes that only the host knows is refused, never misread.
public class FragileTables : Case
{
    public struct Key { public int A, B; public int[]? Path; }

    [EntryPoint]
    public static void Look(HashSet<Key> keys, bool[] found) => found[0] = keys.Contains(new Key { A = 1, B = 2 });

    public override void Check(HybRunner runner) => Expect.Throws<NotSupportedException>(
        () => runner.Bind(Look)([new Key { A = 1, B = 2 }], new bool[1]), "hash code", "FragileTables.cs(11,");
}

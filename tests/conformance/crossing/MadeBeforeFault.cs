using System;
using System.Collections.Generic;
using Hybridizer.Runtime.CUDAImports;

// What a kernel made before its fault comes back. What cannot come back is an error, and leaves a null.
public class MadeBeforeFault : Case
{
    [EntryPoint]
    static void Add(Dictionary<int, string> table, int[] keys)
    {
        foreach (int key in keys) table.Add(key, $"#{key}");
    }

    [EntryPoint]
    static void Log(List<object> log)
    {
        log.Add(((IEnumerable<int>)new int[1]).GetEnumerator());
        log.Add("next");
    }

    public override void Check(HybRunner runner)
    {
        var table = new Dictionary<int, string> { [1] = "one" };
        Expect.Throws<ArgumentException>(() => runner.Bind(Add)(table, [2, 3, 4, 5, 6, 7, 8, 9, 1, 10]));
        Expect.Same((9, "one", "#9"), (table.Count, table[1], table[9]), "the table at the fault");

        List<object> log = ["first"];
        Expect.Throws<NotSupportedException>(() => runner.Bind(Log)(log), "enumerator of an array", "'log'");
        Expect.Same<object?>(["first", null, "next"], log.ToArray(), "the list after the refusal");
    }
}

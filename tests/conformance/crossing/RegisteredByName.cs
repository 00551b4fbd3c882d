using System;
using System.Collections.Generic;
using System.Linq;
using Hybridizer.Runtime.CUDAImports;

// The exception names a class that the build did not see, in a form that registers it.
#if NET9_0_OR_GREATER
[HybridRegisterTemplate(
    "System.Linq.Enumerable+ArrayWhereIterator`1[[System.UInt16, System.Private.CoreLib]], System.Linq")]
#else
[HybridRegisterTemplate(
    "System.Linq.Enumerable+WhereArrayIterator`1[[System.UInt16, System.Private.CoreLib]], System.Linq")]
#endif
public class RegisteredByName : Case
{
    [EntryPoint]
    static void Sum(IEnumerable<ushort> items, int[] total)
    {
        foreach (ushort item in items) total[0] += item;
    }

    public override void Check(HybRunner runner)
    {
        int[] total = [0];
        ushort[] items = [1, 2, 3, 4];
        runner.Bind(Sum)(items.Where(item => item > 2), total);
        Expect.Same(7, total[0], "the registered query");
        Expect.Throws<NotSupportedException>(() => runner.Bind(Sum)(Enumerable.Repeat<ushort>(1, 3), total), "ToArray",
            "[HybridRegisterTemplate(\"System.Linq.Enumerable+RepeatIterator`1" +
            "[[System.UInt16, System.Private.CoreLib]], System.Linq\")]", "RegisteredByName.cs(");
    }
}

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Numbers are sorted by another algorithm than .NET's, at each length that takes another path.
public class SortedNumbers : Case
{
    const int Row = 300;

    [EntryPoint]
    public static void Rows(int[] ints, byte[] bytes, float[] floats) => Parallel.For(0, Row, length =>
    {
        var list = new List<int>();
        for (int i = 0; i < length; i++) list.Add(ints[length * Row + i]);
        list.Sort();
        list.CopyTo(ints, length * Row);
        Array.Sort(bytes, length * Row, length);
        floats.AsSpan(length * Row, length).Sort();
    });

    [EntryPoint]
    public static void Whole(int[] values, bool isEnumerating)
    {
        Array.Sort(values);
        List<int> list = [2, 1];
        foreach (int _ in list)
            if (isEnumerating) list.Sort();
    }

    static float Float(int i, int noise) => (noise & 15, i / Row % 3) switch
    {
        (0, 0) => -0f,
        (1, _) => 0f,
        (2, 1) => float.NaN,
        (3, _) => float.PositiveInfinity,
        _ => noise,
    };

    static int[] Bits(float[] values) => MemoryMarshal.Cast<float, int>(values).ToArray();

    public override void Check(HybRunner runner)
    {
        var random = new Random(1);
        int[] ints = [.. new int[Row * Row].Select((_, i) => i % 9 == 0 ? int.MaxValue : random.Next(-999, 999))];
        byte[] bytes = [.. ints.Select(value => (byte)value)];
        float[] floats = [.. ints.Select((value, i) => Float(i, value))];
        (int[] wantInts, byte[] wantBytes, float[] wantFloats) = ([.. ints], [.. bytes], [.. floats]);
        Rows(wantInts, wantBytes, wantFloats);
        runner.Bind(Rows)(ints, bytes, floats);
        Expect.Same(wantInts, ints, "ints");
        Expect.Same(wantBytes, bytes, "bytes");
        Expect.Same(Bits(wantFloats), Bits(floats), "floats");

        // The median of three splits an organ pipe badly, so this ends in the heapsort.
        int[] pipe = [.. Enumerable.Range(0, 5000).Select(i => Math.Min(2 * i, 9999 - 2 * i))];
        runner.Bind(Whole)(pipe, false);
        Expect.Same([.. Enumerable.Range(0, 5000)], pipe, "an organ pipe");
        Expect.Throws<InvalidOperationException>(() => runner.Bind(Whole)(pipe, true));
        Expect.Throws<ArgumentNullException>(() => runner.Bind(Whole)(null, false));
    }
}

using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Hybridizer.Runtime.CUDAImports;

// To .NET a uint[] is an int[] too, with the interfaces of one; so is an array of an enum.
public class IntegerArrayTwins : Case
{
    enum Colour { Red, Green }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Describe(object value) =>
        (value is IList<int> ? 1 : 0) | (value is IReadOnlyCollection<uint> ? 2 : 0) |
        (value is IEnumerable<Colour> ? 4 : 0) | (value is IList<long> ? 8 : 0) | (value is IList<float> ? 16 : 0) |
        (value is IList<short> ? 32 : 0) | (value is IList<char> ? 64 : 0) | (value is IComparable<int> ? 128 : 0);

    [EntryPoint]
    public static void Run(uint[] first, uint[] second, object fromHost, int[] results)
    {
        object[] values = [first, second, new Colour[1], new ushort[1], new char[1], new float[1], fromHost];
        for (int i = 0; i < values.Length; i++) results[i] = Describe(values[i]);
        results[7] = (object)new uint[2] is IList<int> ? 1 : 0;
        foreach (int item in (IEnumerable<int>)values[0]) results[8] += item;
    }

    // The host must get these writes, though the kernel reaches the arrays under another type.
    [EntryPoint]
    public static void Write(uint[] first, uint[] second, int index)
    {
        object[] some = [first, "first"], others = [second, "second"];
        ((IList<int>)some[index])[0] = -5;
        ((int[])others[index])[0] = -6;
    }

    public override void Check(HybRunner runner)
    {
        uint[] first = [uint.MaxValue, 3], second = [1];
        int[] want = new int[9], got = new int[9];
        Run(first, second, new ulong[1], want);
        runner.Bind(Run)(first, second, new ulong[1], got);
        Expect.Same(want, got);
        runner.Bind(Write)(first, second, 0);
        Expect.Same((-5, -6), ((int)first[0], (int)second[0]), "writes");
    }
}

using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;
using Microsoft.CSharp.RuntimeBinder;

// A dynamic call takes what the method takes in C#, private types and default values included, and nothing else.
public class ProxySignatures : Case
{
    enum Sign : short { Minus = -1, Plus = 1 }

    interface IWeighted
    {
        int Weight { get; }
    }

    record struct Stone(int Weight) : IWeighted;

    [EntryPoint]
    static void Sum(long[] cell, params int[] amounts)
    {
        foreach (int amount in amounts) cell[0] += amount;
    }

    [EntryPoint]
    static void Defaults(long[] cell, Sign sign = Sign.Minus, int? extra = 4, Stone stone = default,
        string text = null, decimal unused = 1.5m, Sign? other = Sign.Plus) =>
        cell[0] = (int)sign * 100 + extra.GetValueOrDefault() + stone.Weight + (text?.Length ?? 0)
            + (other is null ? 1000 : 0);

    [EntryPoint]
    static unsafe void Sizes(long[] cell, nint first = 3, nuint second = 0, int* third = null) =>
        cell[0] = first * 100 + (long)second * 10 + (third is null ? 1 : 0);

    [EntryPoint]
    static void Marked(long[] cell, [Optional] int plain, [Optional, DefaultParameterValue(4)] long widened,
        [Optional, DateTimeConstant(50)] DateTime date, in int number = 600, in Sign? sign = Sign.Minus) =>
        cell[0] = (plain + widened + date.Ticks + number) * (int)sign;

    [EntryPoint]
    static void CountNegative(long[] cell, double first = -0.0, float? second = -0f, params double[] rest)
    {
        cell[0] = (double.IsNegative(first) ? 100 : 0) + (float.IsNegative(second.Value) ? 10 : 0);
        foreach (double value in rest) cell[0] += double.IsNegative(value) ? 1 : 0;
    }

#if NET9_0_OR_GREATER
    [EntryPoint]
    static void Count(long[] cell, params ReadOnlySpan<int> amounts) => cell[0] = amounts.Length;
#endif

    [EntryPoint]
    static void Weigh<T>(T[] items, long[] cell) where T : struct, IWeighted => cell[0] = items[0].Weight;

    [EntryPoint]
    static void Narrow(long[] cell, byte value) => cell[0] = value;

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        long[] cell = [0];
        kernels.Defaults(cell);
        Expect.Same(-96, cell[0], "default values");
        kernels.Defaults(cell, Sign.Plus, null, new Stone(20), "abc", other: null);
        Expect.Same(1123, cell[0], "given values");

        Stone[] stones = [new(9)];
        Weigh(stones, new long[1]);
        kernels.Weigh(stones, cell);
        Expect.Same(9, cell[0], "a private constraint");

        kernels.Narrow(cell, 200);
        Expect.Same(200, cell[0], "a constant that fits");
        Expect.Throws<RuntimeBinderException>(() => kernels.Narrow(cell, 300));
        Expect.Throws<RuntimeBinderException>(() => kernels.Narrow(8, 1));
        Expect.Throws<NotSupportedException>(() => kernels.Narrow(new List<long> { 1 }, 1), "Narrow", "'cell'");

        kernels.Sum(cell, 2, 3);
        Expect.Same(205, cell[0], "a params array");
#if NET9_0_OR_GREATER
        kernels.Count(cell, 7, 8, 9);
        Expect.Same(3, cell[0], "a params span");
#endif

        kernels.Sizes(cell, (nint)2);
        Expect.Same(201, cell[0], "native integers and a pointer that default to zero");
        Expect.Throws<RuntimeBinderException>(() => kernels.Sizes(cell));
        kernels.Marked(cell);
        Expect.Same(-654, cell[0], "defaults from attributes, and of in parameters");

        kernels.CountNegative(cell);
        Expect.Same(110, cell[0], "defaults of -0");
        kernels.CountNegative(cell, second: 0f);
        Expect.Same(100, cell[0], "a default of -0 before a named argument");
        kernels.CountNegative(cell, 0.0, -0f, -0.0, 0.0, -0.0);
        Expect.Same(12, cell[0], "-0 in a params array");
    }
}

using System;
using System.Collections.Generic;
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
        Refused.With<RuntimeBinderException>(() => kernels.Narrow(cell, 300));
        Refused.With<RuntimeBinderException>(() => kernels.Narrow(8, 1));
        Refused.With<NotSupportedException>(() => kernels.Narrow(new List<long> { 1 }, 1), "Narrow", "'cell'");

        kernels.Sum(cell, 2, 3);
        Expect.Same(205, cell[0], "a params array");
    }
}

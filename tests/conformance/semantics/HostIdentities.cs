using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.CompilerServices;
using Hybridizer.Runtime.CUDAImports;

// What crosses keeps what .NET can tell about it, or the launch throws.
[HybridRegisterTemplate(Specialize = typeof(Vector4))]
public class HostIdentities : Case
{
    public class Parent<T>
    {
        public virtual int Number() => 1;
    }

    public class Child : Parent<string>
    {
        public Func<int>? Stored;

        public override int Number() => 2;

        [EntryPoint] public void StoreBase() => Stored = base.Number;
        [EntryPoint] public void CallStored(int[] results) => results[0] = Stored!();
    }

    public sealed class Key(int number)
    {
        readonly int number = number;

        public override bool Equals(object? other) => other is Key key && key.number == number;
        public override int GetHashCode() => number;
    }

    enum Colour { Red, Green }

    [EntryPoint]
    public static void Arrays(object[] values, int[] results)
    {
        for (int i = 0; i < values.Length; i++)
            results[i] = (values[i] is int[] numbers ? numbers[0] : -1) + (values[i] is Colour[]? 10 : 0);
    }

    [EntryPoint]
    public static void Others(Span<int> empty, Span<int> none, object box, Dictionary<Key, int> table, int[] results)
    {
        results[0] = (empty == default ? 1 : 0) + (none == default ? 2 : 0) + (empty == results.AsSpan(1, 0) ? 4 : 0);
        results[1] = ++Unsafe.Unbox<int>(box);
        results[2] = table.TryGetValue(new Key(3), out int found) ? found : -1;
    }

    [EntryPoint]
    public static void Refuse(int way, object value, Vector2 unboxed, int[] results)
    {
        if (way == 0) results[0] = value is IFormattable ? 1 : (int)unboxed.X;
        if (way == 1) results[0] = value is int[]? 1 : 0;
    }

    public override void Check(HybRunner runner)
    {
        int[] results = new int[4];
        var child = new Child();
        runner.Bind(child.StoreBase)();
        runner.Bind(child.CallStored)(results);
        Expect.Same([1, 1], [child.Stored!(), results[0]], "base method");

        runner.Bind(Arrays)([new[] { Colour.Green }, new[] { DayOfWeek.Friday }, new[] { 7 }, new long[1]], results);
        Expect.Same([11, 15, 17, -1], results, "arrays");

        object box = 41;
        runner.Bind(Others)(results.AsSpan(1, 0), default, box, new() { [new Key(3)] = 9 }, results);
        Expect.Same([6, 42, 9, 42], [results[0], results[1], results[2], (int)box], "others");
        runner.Bind(Others)(new int[1].AsSpan(1), default, box, [], results);
        Expect.Same([2, 43, -1], results[..3], "a span of nothing that the kernel reaches");

        runner.Bind(Refuse)(0, Vector4.One, default, results);
        Expect.Same(1, results[0], "a registered struct of .NET");
        object[] values = [Vector2.One, Enum.GetValues(Type.GetType("System.TypeCode")!)];
        for (int way = 0; way < values.Length; way++)
        {
            try
            {
                runner.Bind(Refuse)(way, values[way], default, results);
                throw new Mismatch($"way {way} did not throw");
            }
            catch (NotSupportedException) { }
        }
    }
}

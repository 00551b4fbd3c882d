using System;
using System.Collections.Generic;
using Hybridizer.Runtime.CUDAImports;

// Default comparers, inherited Equals and interpolation call the same methods of a type as in .NET.
public class DefaultMembers : Case
{
    // Its interfaces disagree with what it inherits from object.
    readonly struct Digit(int value) : IEquatable<Digit>, IComparable<Digit>
    {
        readonly int value = value;

        public bool Equals(Digit other) => value % 10 == other.value % 10;
        public int CompareTo(Digit other) => value % 10 - other.value % 10;
    }

    struct Holder
    {
        public Digit Digit;
        public float Weight;
    }

    sealed class Unit : IFormattable
    {
        public override string ToString() => "plain";
        public string ToString(string? format, IFormatProvider? provider) => format ?? "general";
    }

    [EntryPoint]
    public static void Run(int number, int[] results)
    {
        Digit? first = new Digit(number), second = new Digit(number + 10), third = new Digit(number + 12);
        results[0] = EqualityComparer<Digit?>.Default.Equals(first, second) ? 1 : 0;
        Comparer<Digit?> order = Comparer<Digit?>.Default;
        results[1] = order.Compare(first, third) * 10 + order.Compare(first, null);
        var holder = new Holder { Digit = first.Value, Weight = float.NaN };
        results[2] = holder.Equals(holder with { Digit = second.Value }) ? 1 : 0;
        results[3] = holder.Equals(holder) ? 1 : 0;
        var unit = new Unit();
        results[4] = Comparer<Unit>.Default.Compare(unit, unit);
        results[5] = $"{unit:km}".Length * 10 + $"{unit}".Length;
    }

    public override void Check(HybRunner runner)
    {
        int[] want = new int[6], got = new int[6];
        Run(3, want);
        runner.Bind(Run)(3, got);
        Expect.Same(want, got);
    }
}

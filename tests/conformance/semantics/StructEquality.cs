using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

// The Equals and GetHashCode that a struct inherits look at what .NET's look at, and call what they call.
public unsafe class StructEquality : FaultCase
{
    struct Cursor
    {
        public byte Tag;
        public byte* At;
        public delegate*<int> Next;
    }

    struct Nested
    {
        public Cursor Inner;
        public int[]? Items;
    }

    struct Reals
    {
        public float Single;
        public double? Double;
    }

    struct Buffered
    {
        public fixed int Items[4];
    }

    [StructLayout(LayoutKind.Sequential, Size = 16)]
    struct Padded
    {
        public int Value;
    }

    [InlineArray(4)]
    struct Inline
    {
        int first;
    }

    // Its Equals is one-sided, and counts its calls.
    sealed class Limit(int most, int[] calls)
    {
        readonly int most = most;

        public override bool Equals(object? other) => ++calls[0] > 0 && other is Limit limit && limit.most <= most;
        public override int GetHashCode() => calls[1]++;
    }

    struct Limits
    {
        public Limit First, Second;
    }

    static int One() => 1;
    static int Two() => 2;

    static int Compare<T>(T first, T second) where T : struct =>
        !first.Equals(second) ? 0 : first.GetHashCode() == second.GetHashCode() ? 1 : 2;

    [EntryPoint]
    public static void Run(int one, int[] calls, int[] results)
    {
        byte* bytes = stackalloc byte[2];
        var cursor = new Cursor { Tag = 1, At = (byte*)one, Next = &One };
        results[0] = Compare(cursor, cursor);
        results[1] = Compare(cursor with { At = bytes }, cursor with { At = bytes + one });
        results[2] = Compare(cursor, cursor with { Next = &Two });
        results[3] = Compare(cursor with { At = null }, cursor with { At = (byte*)(one - 1) });
        var nested = new Nested { Inner = cursor, Items = calls };
        results[4] = Compare(nested, nested) * 10 + Compare(nested, nested with { Items = results });
        results[5] = new HashSet<Cursor> { cursor, cursor, cursor with { At = bytes } }.Count;

        var zeros = new Reals { Single = 0f * one, Double = double.NaN };
        results[6] = Compare(zeros, zeros with { Single = -0f * one, Double = -double.NaN });

        Buffered buffer = default, other = default;
        other.Items[one] = 5;
        results[7] = Compare(buffer, other);
        other.Items[0] = 5;
        results[8] = Compare(buffer, other);

        Padded padded = default;
        ((byte*)&padded)[8 * one] = 1;
        results[9] = Compare(padded, default);

        var high = new Limits { First = new(2, calls), Second = new(2, calls) };
        var low = high with { First = new(1, calls) };
        results[10] = (high.Equals(low) ? 10 : 0) + (low.Equals(high) ? 1 : 0);
        _ = high.GetHashCode();
    }

    [EntryPoint]
    public static void CompareInline(int index, int[] results)
    {
        Inline items = default;
        items[index] = 1;
        results[index] = Compare(items, default);
    }

    public override void Check(HybRunner runner)
    {
        int[] want = new int[11], got = new int[11], wantCalls = [0, 0], gotCalls = [0, 0];
        Run(1, wantCalls, want);
        runner.Bind(Run)(1, gotCalls, got);
        Expect.Same(want, got);
        Expect.Same(wantCalls, gotCalls, "calls");
        for (int index = 0; index < 2; index++)
        {
            Expect.Same(Thrown(() => CompareInline(index, want)),
                Thrown(() => runner.Bind(CompareInline)(index, got)), "an inline array");
        }
        Expect.Same(want, got, "inline arrays");
    }
}

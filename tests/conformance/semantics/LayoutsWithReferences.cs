using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

#pragma warning disable CS8500, CS0649 // sizes and addresses of these structs are the subject

// A struct that holds references has .NET's size and offsets, as far as a kernel's own code can tell.
public unsafe class LayoutsWithReferences : Case
{
    public struct Row
    {
        public byte Tag;
        public int Count;
        public int[] Items;
        public int Total;
        public long First, Second;
        public int[] Others;
    }

    struct Named
    {
        public byte Before;
        public string Name;
        public byte After;
    }

    struct Outer
    {
        public short Small;
        public Named Named;
        public Int128 Wide;
        public Action Action;
    }

    ref struct Borrowed
    {
        public byte Before;
        public Span<int> Items;
        public byte After;
    }

    [StructLayout(LayoutKind.Explicit, Size = 41)]
    struct Placed
    {
        [FieldOffset(8)] public object Value;
        [FieldOffset(0)] public byte Tag;
    }

    [InlineArray(3)]
    struct Three
    {
        int[] first;
    }

    [EntryPoint]
    public static void Run(Row[] rows, int[][] jagged, int one, long[] results)
    {
        int[] sizes =
        [
            Unsafe.SizeOf<Row>(), sizeof(Named), sizeof(Outer), sizeof(Borrowed), sizeof(Placed), sizeof(Three),
            Unsafe.SizeOf<int[,]>(), Unsafe.SizeOf<Action>(), Unsafe.SizeOf<Row?>(), sizeof((byte, string, int)),
            Unsafe.SizeOf<Memory<int>>(), sizeof((byte, byte, byte)), sizeof((short, short, short)),
            sizeof((byte, (int, int))), sizeof((int, int, int)), sizeof((byte, Int128)), sizeof((byte, (byte, byte))),
            sizeof((byte, byte, byte)?), sizeof((int, int)?), sizeof((short, short, short)?), sizeof((byte, Guid)),
        ];
        int next = 0;
        foreach (int size in sizes) results[next++] = size;

        results[next++] = Unsafe.ByteOffset(ref rows[0], ref rows[2 * one]);
        results[next++] = Unsafe.ByteOffset(ref jagged[one], ref jagged[0]);
        results[next++] = Unsafe.AddByteOffset(ref rows[0], one * sizeof(Row)).Count;
        results[next++] = Unsafe.ByteOffset(ref rows[one].Count, ref rows[one].Total);
        results[next++] = Unsafe.ByteOffset(ref rows[one].Items, ref rows[one].Others);
        results[next++] = Unsafe.Add(ref rows[one].First, 1);

        Outer outer = default;
        results[next++] = Unsafe.ByteOffset(ref Unsafe.As<Outer, byte>(ref outer), ref outer.Named.After);
        results[next++] = (byte*)&outer.Small - (byte*)&outer;
        fixed (Row* first = rows)
        {
            results[next++] = first[one].Count + (first + 2)->Count;
            results[next++] = &first[2 * one] - first;
        }
    }

    public override void Check(HybRunner runner)
    {
        long[] want = new long[31], got = new long[31];
        Row[] rows = [new() { Count = 1 }, new() { Count = 20, Second = 7 }, new() { Count = 300 }];
        Run(rows, new int[2][], 1, want);
        runner.Bind(Run)(rows, new int[2][], 1, got);
        Expect.Same(string.Join(' ', want), string.Join(' ', got));
    }
}

using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

namespace Shapes;

/// <summary>A colour.</summary>
public enum Tint : byte
{
    Red,

    /// <summary>The one that moves.</summary>
    Green,
    Last = 255,
}

public enum Wide : ulong { Small = 1, Large = 1UL << 40, Top = 1UL << 63 }

public struct Point
{
    /// <summary>In metres.</summary>
    public float X, Y;
}

public struct Body
{
    public Tint Tint;
    public Point Place;
    public double Mass { get; set; }
    public bool register;
}

[StructLayout(LayoutKind.Sequential, Pack = 1)]
public struct Packed
{
    public byte Tag;
    public int Value;
}

[StructLayout(LayoutKind.Explicit)]
public struct Overlay
{
    [FieldOffset(0)] public float Number;
    [FieldOffset(0)] public uint Bits;
    [FieldOffset(6)] public short Tail;
}

[InlineArray(3)]
public struct Three
{
    int items;
}

public unsafe struct Buffers
{
    public fixed short Fixed[3];
    public Three Inline;
}

public static unsafe class Kernels
{
    // No obstacle, since no kernel uses a static field.
    static Kernels() { }

    [EntryPoint]
    public static void Add(double[] a, [In] double[] b) => Parallel.For(0, a.Length, i => a[i] += b[i]);

    static class Announced
    {
        static Announced() => System.Console.WriteLine("only a .NET host runs this");

        public static int Twice(int x) => 2 * x;
    }

    [EntryPoint]
    public static void ThroughPointer(ref int value)
    {
        delegate*<int, int> function = &Announced.Twice;
        value = function(value);
    }

    [EntryPoint]
    public static void Scalars(bool yes, sbyte tiny, char letter, long large, float @float, nint launch,
        out double sum) =>
        sum = (yes ? 1 : 0) + tiny + letter + large + (double)@float + launch;

    [EntryPoint]
    public static void Move(Body[] bodies, Point by, in double scale, ref int moved)
    {
        foreach (ref Body body in bodies.AsSpan())
        {
            if (body.Tint != Tint.Green || !body.register) continue;
            body.Place.Y += by.Y;
            body.Mass *= scale;
            moved++;
        }
    }

    [EntryPoint]
    public static void Layouts(Packed[] packed, ref Overlay overlay, Buffers buffers, (byte, long) pair)
    {
        packed[1].Value += packed[1].Tag + buffers.Fixed[2] + buffers.Inline[2] + pair.Item1 + (int)pair.Item2;
        overlay.Number = overlay.Tail;
    }

    [EntryPoint]
    public static void Copy(ReadOnlySpan<int> from, Span<int> to)
    {
        for (int i = 0; i < from.Length; i++) to[i] = from[i];
    }

    /// <summary>
    /// The mean of <paramref name="points"/>, as a <see cref="Point"/>: */ /* é &lt; ??/
    /// and \
    /// </summary>
    /// <param name="points">At least <c>one</c>.</param>
    /// <returns>Never <see langword="null"/>.</returns>
    [EntryPoint]
    public static Point Centre(Point[] points) =>
        new() { X = points.Average(point => point.X), Y = points.Average(point => point.Y) };

    [EntryPoint]
    public static Wide Widen(Tint tint, bool result) => tint == Tint.Last && result ? Wide.Top : Wide.Large;

    [EntryPoint]
    public static void Corner(int[,] table) => table[1, 2] = 10 * table.GetLength(0) + table.GetLength(1);

    [EntryPoint]
    public static void First([Out] int[] values) => values[0] = 7;

    [EntryPoint]
    public static void Contradict([In] int[] marked, ReadOnlySpan<int> span) =>
        (marked[0], MemoryMarshal.GetReference(span)) = (8, 9);

    [EntryPoint]
    public static void Count(int[] values, out int count) => count = values is null ? -1 : values.Length;

    [EntryPoint]
    public static void Shape(int[] seen)
    {
        if (threadIdx.x == 2 && threadIdx.y == 1 && blockIdx.x == 1)
            seen[0] = 100 * gridDim.x + 10 * blockDim.x + blockDim.y;
    }

    [EntryPoint]
    public static void Fill(float* values, int count) => Parallel.For(0, count, i => values[i] = i);

    [EntryPoint]
    public static void Store(int[] values, int index)
    {
        if (index < 0) throw new ArgumentException("négatif");
        values[index] = 1;
    }

    [EntryPoint]
    public static void Set(out int value) => value = 1;

    [EntryPoint("SetWide")]
    public static void Set(out long value) => value = 2;
}

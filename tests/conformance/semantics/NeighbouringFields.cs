using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Spans and pointers that step from one field of a class to the next, which no kernel names.
public unsafe class NeighbouringFields : Case
{
    public sealed class Colour
    {
        public float Red = 1, Green = 2, Blue = 3, Alpha = 4;

        public Span<float> Channels => MemoryMarshal.CreateSpan(ref Red, 4);
    }

    public sealed class Triangle
    {
        public Vector2 A = new(1, 2), B = new(3, 4), C = new(5, 6);
    }

    [StructLayout(LayoutKind.Sequential)]
    public sealed class Header
    {
        public short Kind = 1, Flags = 2;
        public int Length = 3;
        public long Offset = 4;
    }

    public sealed class Counts
    {
        public int First = 1, Second = 2, Third = 3;
    }

    public sealed class Made
    {
        public int First, Second, Third;
    }

    public sealed class Quad
    {
        public float X = 1, Y = 2, Z = 3, W = 4;
    }

    public sealed class Rows
    {
        public int[] Top = [1], Middle = [2], Bottom = [3];
    }

    static ref T After<T>(ref T item, int steps) => ref Unsafe.Add(ref item, steps);

    [EntryPoint]
    public static void Run(Colour colour, Triangle triangle, Header header, Quad quad, float[] seen, int one)
    {
        foreach (ref float channel in colour.Channels) channel *= 10;

        After(ref triangle.A, one + 1).Y += After(ref triangle.A, one).X;

        fixed (short* start = &header.Kind)
        {
            seen[0] = ((int*)start)[1];
            ((long*)start)[one] = 77;
        }

        seen[1] = Unsafe.As<float, Vector4>(ref quad.X).W;

        var made = new Made { Third = 5 };
        Unsafe.Add(ref made.First, one) = 6;
        seen[2] = made.Second + Unsafe.Add(ref made.First, one + 1);
    }

    // The loop must read Second anew each time.
    [EntryPoint]
    public static void Loop(Counts counts, int[] seen, int one) => Parallel.For(0, 1, _ =>
    {
        for (int i = 0; i < seen.Length; i++)
        {
            seen[i] = counts.Second;
            After(ref counts.First, one) += i;
        }
    });

    [EntryPoint]
    public static void Flip(Rows rows, int one)
    {
        After(ref rows.Top, one)[0] += 10;
        MemoryMarshal.CreateSpan(ref rows.Top, 3).Reverse();
    }

    static float[] Outcome(Action<Colour, Triangle, Header, Quad, float[], int> run)
    {
        var (colour, triangle, header, seen) = (new Colour(), new Triangle(), new Header(), new float[3]);
        run(colour, triangle, header, new Quad(), seen, 1);
        return [.. seen, colour.Red, colour.Green, colour.Blue, colour.Alpha, triangle.C.Y, header.Offset];
    }

    public override void Check(HybRunner runner)
    {
        float[] want = [3, 4, 11, 10, 20, 30, 40, 9, 77];
        Expect.Same(want, Outcome(Run), ".NET");
        Expect.Same(want, Outcome(runner.Bind(Run).Invoke));

        var (counts, seen) = (new Counts(), new int[5]);
        runner.Bind(Loop)(counts, seen, 1);
        Expect.Same([2, 2, 3, 5, 8], seen);
        Expect.Same([1, 12, 3], [counts.First, counts.Second, counts.Third]);

        var rows = new Rows();
        runner.Bind(Flip)(rows, 1);
        Expect.Same([3, 12, 1], [rows.Top[0], rows.Middle[0], rows.Bottom[0]], "references");
    }
}

using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Hybridizer.Runtime.CUDAImports;

// An array has the interfaces that .NET gives it, and an array of a derived class takes only its own kind.
public class ArraysAsObjects : FaultCase
{
    public class Shape { public int Size; }

    public class Square : Shape;

    enum Wide : long { One = 1 }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Describe(object value) =>
        (value is IList ? 1 : 0) | (value is ICollection ? 2 : 0) | (value is IEnumerable ? 4 : 0) |
        (value is ICloneable ? 8 : 0) | (value is IStructuralEquatable ? 16 : 0) | (value is IList<Shape> ? 32 : 0) |
        (value is ICollection<object> ? 64 : 0) | (value is IList<Square> ? 128 : 0) | ((value is long[]) ? 256 : 0) |
        ((value is nuint[]) ? 512 : 0) | (value is IList<nint> ? 1024 : 0);

    [EntryPoint]
    public static void Run(Square[] squares, int[] results)
    {
        object[] values = [new int[3], new int[2, 2], squares, new Shape[1], new string[1], new nint[1], new Wide[1]];
        for (int i = 0; i < values.Length; i++) results[i] = Describe(values[i]);
        results[7] = ((ICollection)values[0]).Count * 10 + ((ICollection)values[1]).Count;
        ((IList)values[0])[1] = 7;
        results[8] = ((int[])values[0])[1] * 10 + (int)((IList)values[0])[1]!;
        IList<Shape>[] lists = [squares, new List<Shape> { new() { Size = 5 } }];
        foreach (IList<Shape> list in lists) results[9] = results[9] * 100 + list.Count * 10 + list[0].Size++;
        int[][] rows = [[1], [2, 3]];
        IList<object>[] others = [rows, new List<object> { rows[1] }];
        foreach (IList<object> list in others)
            results[10] = results[10] * 100 + ((int[])list[^1]).Length * 10 + list.IndexOf(rows[1]);
        others[0][0] = rows[1];
        results[11] = Describe(rows) * 10 + rows[0][1];
    }

    [EntryPoint]
    public static void Misuse(int way, int[] results)
    {
        Shape[] shapes = way < 0 ? new Shape[1] : new Square[1];
        ref readonly Shape seen = ref shapes[0];
        if (way is 1 or -1) Replace(ref shapes[0]);
        if (way is 2 or -2) Array.Copy(new[] { new Shape() }, shapes, 1);
        if (way == 3) Array.Copy(new Shape[] { new Square() }, shapes, 1);
        if (way == 4) ((IList<Shape>)new Square[1])[0] = new Shape();
        if (way == 5) results[0] = (int)(nint)(results[0] == 0 ? Wide.One : (object)(nint)1);
        results[0] = seen is null ? 1 : 2;
    }

    static void Replace(ref Shape shape) => shape = new Shape();

    public override void Check(HybRunner runner)
    {
        int[] want = new int[12], got = new int[12];
        Square[] squares = [new() { Size = 3 }, new()];
        Run([new() { Size = 3 }, new()], want);
        runner.Bind(Run)(squares, got);
        Expect.Same(want, got);
        Expect.Same(4, squares[0].Size, "written through IList<Shape>");

        for (int way = -2; way <= 5; way++)
        {
            (want, got) = ([0], [0]);
            Expect.Same(Thrown(() => Misuse(way, want)), Thrown(() => runner.Bind(Misuse)(way, got)), $"way {way}");
            Expect.Same(want, got, $"way {way}");
        }
    }
}

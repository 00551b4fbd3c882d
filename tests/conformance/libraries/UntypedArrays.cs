using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// An array is all that it is in .NET when it is held as an Array, an IList or an object.
public class UntypedArrays : Case
{
    public class Shape { public int Sides; }
    public class Square : Shape;

    [StructLayout(LayoutKind.Explicit)]
    sealed class Anything { [FieldOffset(0)] public byte Start; }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static T Hide<T>(T value) => value;

    static ref byte StartOf(object owner) => ref Unsafe.As<Anything>(owner).Start;

    static long Digest(Array array)
    {
        long digest = array.Rank * 100 + array.GetUpperBound(array.Rank - 1);
        foreach (object? item in array)
            digest = digest * 7 + item switch { int n => n, double x => (long)(x * 4), Shape s => s.Sides, _ => -1 };
        return digest;
    }

    static long Compute(int way, Array given, object shapes, nint offset)
    {
        Array numbers = Hide<Array>(new[] { 5, way, 3, 9 }), grid = Hide<Array>(new double[2, 3]);
        Shape[] squares = new Square[] { new() { Sides = 4 }, new() };
        switch (way)
        {
            case 0: return Digest(given) + given.LongLength + Buffer.ByteLength(given);
            case 1:
                grid.SetValue(-3, 1, 2);
                grid.SetValue(0.25f, new int[] { 0, 1 });
                Array copy = (double[,])grid.Clone();
                Array.Clear(grid, 1, 1);
                return Digest(copy) * 3 + Digest(grid);
            case 2:
                double[] wide = new double[5];
                object[] boxes = new object[4];
                Array.Copy(numbers, 1, wide, 2, 3);
                numbers.CopyTo(boxes, 0);
                Array.Copy(boxes, 2, numbers, 0, 2);
                return Digest(wide) + Digest(boxes) + Digest(numbers);
            case 3:
                Array.Sort(numbers);
                Array.Reverse(numbers, 0, 3);
                return Digest(numbers) * 10 + ((IList)numbers).IndexOf(5);
            case 4:
                byte[] bytes = new byte[11];
                Buffer.BlockCopy(new[] { 0x01020304, -2 }, 1, bytes, 3, 6);
                Buffer.BlockCopy(bytes, 2, grid, 9, 8);
                return BitConverter.ToInt64(bytes, 2) + Buffer.GetByte(grid, 11);
            case 5:
                object hidden = Hide<object>(squares);
                return ((Shape[])hidden)[0].Sides + (hidden is Square[]? 10 : 0) + (hidden is string[]? 20 : 0)
                    + Hide<IEnumerable<Shape>>(squares).Sum(each => each.Sides) * 100 + Digest((Shape[])shapes);
            case 6:
                Array made = Array.CreateInstance(typeof(int), 4);
                Array.ConstrainedCopy(numbers, 0, made, 0, 4);
                return (((IStructuralEquatable)made).Equals(numbers, EqualityComparer<object>.Default) ? 1 : 0)
                    + (made.GetHashCode() == ((int[])made).GetHashCode() ? 10 : 0)
                    + Hide<IEnumerable<object>>(new[] { new int[2], new int[3] }).ToArray().Length * 100;
            case 7:
                nint distance =
                    Unsafe.ByteOffset(ref StartOf(grid), ref Unsafe.As<double, byte>(ref ((double[,])grid)[1, 1]));
                return Unsafe.Add(ref StartOf(given), offset) + distance * 1000
                    + Unsafe.Add(ref StartOf("text"), 6) * 100_000;
            case 8: Array.Copy(grid, numbers, 1); break;
            case 9: Array.Copy(new double[1], numbers, 1); break;
            case 10: Array.Copy(new object[] { "one" }, numbers, 1); break;
            case 11: Hide<Array>(squares).SetValue(new Shape(), 0); break;
            case 12: numbers.SetValue(1L, 0); break;
            case 13: Buffer.BlockCopy(new int[1], 1, new byte[9], 0, 4); break;
            case 14: return grid.GetLength(2);
        }
        return 0;
    }

    [EntryPoint]
    public static void Run(int first, Array given, object shapes, nint offset, long[] results) =>
        Parallel.For(0, results.Length, i => results[i] = Compute(first + i, given, shapes, offset));

    public override void Check(HybRunner runner)
    {
        var given = new[,] { { 1, 2 }, { 3, 4 } };
        object shapes = new Square[] { new() { Sides = 6 } };
        nint offset = Unsafe.ByteOffset(ref StartOf(given), ref Unsafe.As<int, byte>(ref given[1, 0]));
        long[] want = new long[8], got = new long[8];
        Run(0, given, shapes, offset, want);
        runner.Bind(Run)(0, given, shapes, offset, got);
        Expect.Same(want, got);

        Type[] faults =
        [
            typeof(RankException), typeof(ArrayTypeMismatchException), typeof(InvalidCastException),
            typeof(InvalidCastException), typeof(ArgumentException), typeof(ArgumentException),
            typeof(IndexOutOfRangeException),
        ];
        for (int i = 0; i < faults.Length; i++)
        {
            Expect.Throws(faults[i], () => Compute(8 + i, given, shapes, offset));
            Expect.Throws(faults[i], () => runner.Bind(Run)(8 + i, given, shapes, offset, new long[1]));
        }
    }
}

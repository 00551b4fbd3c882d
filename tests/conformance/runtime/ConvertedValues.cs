using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

// Values whose layout the CLR chooses, or that hold references or sit in boxes, cross field by field.
public class ConvertedValues : Case
{
    [InlineArray(3)]
    public struct Rows
    {
        int[] first;
    }

    public struct Holder
    {
        public byte Tag;
        public Rows Rows;
        public (byte, double)? Maybe;
    }

    [EntryPoint]
    public static void Run(Holder[] holders, [Out] (byte, long, short)[] tuples, object[] boxes, short[,,] cube)
    {
        holders[1].Rows[2][0] += holders[0].Tag;
        holders[0].Rows[1] = holders[1].Rows[2];
        holders[0].Maybe = holders[1].Maybe is var (count, weight) ? ((byte)(count + 1), weight * 2) : null;
        holders[1].Maybe = null;
        tuples[0] = (1, (long)boxes[0] + ((int[])boxes[1])[1], cube[1, 0, 2]);
        cube[0, 1, 1] = (short)(((Holder)boxes[2]).Tag + cube.GetLength(2));
        boxes[0] = boxes[1];
    }

    public override void Check(HybRunner runner)
    {
        int[] row = [10, 20];
        var holders = new Holder[2];
        (holders[0].Tag, holders[1].Maybe) = (3, (4, 1.25));
        holders[1].Rows[2] = row;
        (byte, long, short)[] tuples = [(9, 9, 9), (9, 9, 9)];
        object[] boxes = [1L << 40, row, new Holder { Tag = 50 }];
        var cube = new short[2, 2, 3];
        cube[1, 0, 2] = -7;

        dynamic kernels = runner.Wrap(this);
        kernels.Run(holders, tuples, boxes, cube);
        Expect.Same([13, 20], row, "an array in an inline array");
        Expect.True(holders[0].Rows[1] == row && boxes[0] == row, "references that the kernel stored");
        Expect.True(holders[0].Maybe == (5, 2.5) && holders[1].Maybe is null, "nullable tuples");
        Expect.Same<(byte, long, short)>([(1, (1L << 40) + 20, -7), (9, 9, 9)], tuples, "[Out] tuples");
        Expect.Same((short)53, cube[0, 1, 1], "the cube");

        var shifted = (short[,,])Array.CreateInstance(typeof(short), [2, 2, 3], [0, 1, 0]);
        Expect.Throws<NotSupportedException>(() => kernels.Run(holders, tuples, boxes, shifted), "'cube'",
            "lower bounds");
    }
}

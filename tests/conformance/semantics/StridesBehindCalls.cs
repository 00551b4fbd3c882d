using System;
using Hybridizer.Runtime.CUDAImports;

// A store whose index runs backwards must be seen by the next load, wherever the parts of the index are made. With
// m = 2, each index is 3.
public class StridesBehindCalls : Case
{
    readonly struct Column(int[] values, int start, int stride)
    {
        public ref int this[int row] => ref values[start + stride * row];
    }

    sealed class Cursor(int position)
    {
        public int Position = position;

        public void Back(int count) => Position -= count;
    }

    static void Put(int[] values, int start, int stride, int k, int value) => values[start + stride * k] = value;

    static int FromEnd(int offset) => 9 - offset;

    static int Triple(int k) => 3 * k;

    static int Difference(int a, int b) => a - b;

    static int Whole(float number) => (int)number;

    static void Lower(ref int index, int amount) => index -= amount;

    static int At(int[] values, int index) => values[index];

    static int Around(int[] values, int[] seen, Action store)
    {
        values[3] = 1;
        store();
        return seen[0] = values[3];
    }

    [EntryPoint]
    public static void PassedStride(int[] values, int[] seen, int m)
    {
        values[3] = 1;
        Put(values, 9, -3, m & 3, 10);
        seen[0] = values[3];
    }

    [EntryPoint]
    public static void PassedProduct(int[] values, int[] seen, int m)
    {
        values[3] = 1;
        values[FromEnd(3 * (m & 3))] = 10;
        seen[0] = values[3];
    }

    [EntryPoint]
    public static void ReturnedProduct(int[] values, int[] seen, int m) =>
        Around(values, seen, () => values[FromEnd(Triple(m & 3))] = 10);

    [EntryPoint]
    public static void ProductOfDifference(int[] values, int[] seen, int m) =>
        Around(values, seen, () => values[Triple(3 - (m & 3))] = 10);

    [EntryPoint]
    public static void InStruct(int[] values, int[] seen, int m) =>
        Around(values, seen, () => new Column(values, 9, -3)[m & 3] = 10);

    [EntryPoint]
    public static void InObject(int[] values, int[] seen, int m) => Around(values, seen, () =>
    {
        var cursor = new Cursor(9);
        cursor.Back(Triple(m & 3));
        values[cursor.Position] = 10;
    });

    [EntryPoint]
    public static void ByReference(int[] values, int[] seen, int m) => Around(values, seen, () =>
    {
        int index = 9;
        for (int round = 0; round < 3; round++) Lower(ref index, m & 3);
        values[index] = 10;
    });

    [EntryPoint]
    public static void InElement(int[] values, int[] seen, int m) => Around(values, seen, () =>
    {
        values[0] = 9 - 3 * (m & 3);
        values[values[0]] = 10;
    });

    [EntryPoint]
    public static void LeftByLoop(int[] values, int[] seen, int m) => Around(values, seen, () =>
    {
        int index = 9;
        for (int round = 0; round < (m & 3); round++) index -= 3;
        values[index] = 10;
    });

    [EntryPoint]
    public static void InSpan(int[] values, int[] seen, int m) =>
        Around(values, seen, () => values.AsSpan(FromEnd(Triple(m & 3)))[0] = 10);

    // Here m is a constant, but not in the other kernel's own launch.
    [EntryPoint]
    public static void CallsKernel(int[] values, int[] seen, int m) => PassedProduct(values, seen, 2);

    [EntryPoint]
    public static void RealStride(int[] values, int[] seen, int m) =>
        Around(values, seen, () => values[9 + Whole(-3.5f) * (m & 3)] = 10);

    // The constant terms of the two indices are 2^32 - 3 apart.
    [EntryPoint]
    public static void FarApart(int[] values, int[] seen, int m)
    {
        for (int high = int.MaxValue - m, low = 0; low <= m; high++, low++)
        {
            int index = Difference(int.MaxValue, high);
            seen[0] += At(values, index) * At(values, index + 3);
        }
    }

    public override void Check(HybRunner runner)
    {
        Action<int[], int[], int>[] kernels =
        [
            PassedStride, PassedProduct, ReturnedProduct, ProductOfDifference, InStruct, InObject, ByReference,
            InElement, LeftByLoop, InSpan, CallsKernel, RealStride, FarApart,
        ];
        foreach (var kernel in kernels)
        {
            for (int m = 0; m < 4; m++)
            {
                int[] want = [0], got = [0];
                kernel([2, 3, 5, 7, 11, 13, 17, 19, 23, 29], want, m);
                runner.Bind(kernel)([2, 3, 5, 7, 11, 13, 17, 19, 23, 29], got, m);
                Expect.Same(want, got, $"{kernel.Method.Name}({m})");
            }
        }
    }
}

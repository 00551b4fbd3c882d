using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Whatever the build proves of the range that loops store or touch, every element ends as it does in .NET.
// tests/directions holds what is proved of each launch against a list.
public class ProvedLoopRanges : Case
{
    const int Length = 1200;

    public record struct Point(int X, int Y);

    static void Put(int[] a, int at, int value) => a[at] = value;

    static ref int At(int[] a, int row, int column, int width) => ref a[row * width + column];

    [EntryPoint]
    static void Offset(int[] a, int[] b, int shift, int count) => Parallel.For(0, count, i => Put(a, i + shift, b[i]));

    [EntryPoint]
    static void Rectangle(int[] a, int[] b, int height, int width) =>
        Parallel2D.For(0, height, 0, width, (x, y) => At(a, y, x, 40) = b[x] + y);

    [EntryPoint]
    static void Rows(int[] a, int[] b, int height, int width) => Parallel.For(0, height, row =>
    {
        for (int column = width - 1; column >= 0; column--)
        {
            a[row * width + column] = 0;
            for (int k = 0; k < 3; k++) a[row * width + column] += b[k];
        }
    });

    [EntryPoint]
    static void Quotients(int[] a, int[] b, int count, int width) =>
        Parallel.For(0, count, i => a[i / width * width + i % width] = b[i / width]);

    [EntryPoint]
    static void Interleaved(int[] a, int[] b, int count, int all) => Parallel.For(0, count, i =>
    {
        a[3 * i + 2] = 1;
        a[3 * i] = 2;
        if (all != 0) a[3 * i + 1] = 3;
    });

    [EntryPoint]
    static void EitherWay(int[] a, int[] b, int count, int limit) => Parallel.For(0, count, i =>
    {
        if (b[i] % 3 == 0) a[i] = 1;
        else if (i < limit) a[i] = 2;
    });

    [EntryPoint]
    static void Selective(int[] a, int[] b, int count, int divisor) => Parallel.For(0, count, i =>
    {
        if (b[i] % divisor == 0) return;
        a[i] = i;
    });

    [EntryPoint]
    static void Chunks(int[] a, int[] b, int count, int size) => Parallel.For(0, (count + size - 1) / size, chunk =>
    {
        int end = Math.Min(count, (chunk + 1) * size);
        for (int i = chunk * size; i < end; i++) a[i] = chunk;
    });

    [EntryPoint]
    static void Steps(int[] a, int[] b, int steps, int count)
    {
        for (int step = 0; step < steps; step++)
        {
            Parallel.For(0, count, i => b[i] = a[i] + 1);
            Parallel.For(1, a.Length - 1, i => a[i] = b[i - 1] + b[i + 1]);
        }
    }

    [EntryPoint]
    static void Borders(int[] a, int[] b, int count, int inner)
    {
        a[0] = a[count - 1] = 0;
        Parallel.For(1, inner, i => a[i] = b[i - 1] + b[i + 1]);
    }

    [EntryPoint]
    static void RunningSum(int[] a, int[] b, int from, int to)
    {
        for (int i = from; i < to; i++) a[i] = a[i - 1] + b[i];
    }

    [EntryPoint]
    static void Breaks(int[] a, int[] b, int count, int stop)
    {
        for (int i = 0; i < count; i++)
        {
            if (i == stop) break;
            a[i] = 1;
        }
        for (int i = 0; i < count; i++)
        {
            if (i < stop) return;
            b[i] = 2;
        }
    }

    [EntryPoint]
    static void Wraps(int[] a, int[] b, int start, int step)
    {
        for (int i = start, k = 0; i < int.MaxValue && k < 1100; i += step, k++) a[k] = i;
        Parallel.For(0, 1100, i => b[(byte)i] = 7);
    }

    [EntryPoint]
    static void Counts(int[] a, int[] b, int count, int shift) =>
        Parallel.For(0, count, i => Interlocked.Add(ref a[i + shift], b[i]));

    [EntryPoint]
    static void Fields(Point[] points, bool setsBoth) => Parallel.For(0, points.Length, i =>
    {
        ref Point point = ref points[i];
        point.X = i;
        if (setsBoth) point.Y = point.X + 1;
    });

    [EntryPoint]
    static void Matrix(int[,] matrix, int first) => Parallel.For(first, matrix.GetLength(0), row =>
    {
        for (int column = 0; column < matrix.GetLength(1); column++) matrix[row, column] = row - column;
    });

    [EntryPoint]
    static void Spans(Span<int> to, ReadOnlySpan<int> from)
    {
        for (int i = 0; i < to.Length; i++) to[i] = from[i] + 1;
    }

    static readonly int Margin = int.Parse("100");

    int limit;

    [EntryPoint]
    void UpToField(int[] a, int[] b, int unused, int first)
    {
        if (a is null) return;
        Parallel.For((long)Margin, limit, i => a[i] = checked(b[i] + first));
    }

    [EntryPoint]
    void ShrinksField(int[] a, int[] b, int start, int step)
    {
        limit = start;
        for (int i = 0; i < limit; i++, limit -= step) a[i] = 1;
    }

    static int[] Numbers(int first) => [.. Enumerable.Range(first, Length)];

    static void Compare(HybRunner runner, Action<int[], int[], int, int> kernel, int x, int y, bool isOneArray = false)
    {
        int[] wantA = Numbers(1), wantB = isOneArray ? wantA : Numbers(5000);
        int[] a = Numbers(1), b = isOneArray ? a : Numbers(5000);
        kernel(wantA, wantB, x, y);
        runner.Bind(kernel)(a, b, x, y);
        Expect.Same([.. wantA, .. wantB], [.. a, .. b], $"{kernel.Method.Name}({x}, {y})");
    }

    public override void Check(HybRunner runner)
    {
        Compare(runner, Offset, 100, 1000);
        Compare(runner, Offset, 100, -5);
        Compare(runner, Offset, 0, Length, isOneArray: true);
        Compare(runner, Offset, 600, 600, isOneArray: true);
        Compare(runner, Rectangle, 30, 40);
        Compare(runner, Rectangle, 30, 39);
        Compare(runner, Rows, 30, 40);
        Compare(runner, Rows, 30, 0);
        Compare(runner, Quotients, 1111, 7);
        Compare(runner, Interleaved, 400, 1);
        Compare(runner, Interleaved, 400, 0);
        Compare(runner, EitherWay, Length, 700);
        Compare(runner, Selective, Length, 2);
        Compare(runner, Chunks, 1111, 64);
        Compare(runner, Steps, 3, Length);
        Compare(runner, Steps, 3, 1000);
        Compare(runner, Steps, 0, Length);
        Compare(runner, Borders, Length, Length - 1);
        Compare(runner, Borders, Length, 500);
        Compare(runner, RunningSum, 1, Length);
        Compare(runner, Breaks, Length, 500);
        Compare(runner, Breaks, Length, -1);
        Compare(runner, Wraps, int.MaxValue - 5, 4);
        Compare(runner, Counts, 1000, 100);
        limit = 1000;
        Compare(runner, UpToField, 0, 1);
        Compare(runner, ShrinksField, 600, 1);

        foreach (bool setsBoth in (bool[])[true, false])
        {
            Point[] want = [.. Numbers(1).Select(number => new Point(number, -number))], got = [.. want];
            Fields(want, setsBoth);
            runner.Bind(Fields)(got, setsBoth);
            Expect.Same(want, got, "fields");
        }

        int[,] wantMatrix = new int[30, 40], matrix = new int[30, 40];
        wantMatrix[1, 39] = matrix[1, 39] = 9;
        Matrix(wantMatrix, 2);
        runner.Bind(Matrix)(matrix, 2);
        Expect.Same([.. wantMatrix.Cast<int>()], [.. matrix.Cast<int>()], "matrix");

        int[] wantShifted = Numbers(1), shifted = Numbers(1);
        Spans(wantShifted.AsSpan(100), wantShifted);
        runner.Bind(Spans)(shifted.AsSpan(100), shifted);
        Expect.Same(wantShifted, shifted, "overlapping spans");
    }
}

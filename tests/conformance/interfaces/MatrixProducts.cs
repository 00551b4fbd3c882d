using System;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The factors are small integers, so that every order of the sums gives the exact result.
public class MatrixProducts : Case
{
    delegate void Product<T, TResult>(ResidentView2D<T> a, ResidentView2D<T> b, ResidentView2D<TResult> c, bool flipA,
        bool flipB, float alpha, float beta) where T : unmanaged where TResult : unmanaged;

    readonly Random random = new(5);

    public override void Check(HybRunner runner)
    {
        CheckShapes<float, float>((a, b, c, x, y, alpha, beta) => runner.MatMul(a, b, c, x, y, alpha, beta));
        CheckShapes<double, double>((a, b, c, x, y, alpha, beta) => runner.MatMul(a, b, c, x, y, alpha, beta));
        CheckShapes<Half, Half>((a, b, c, x, y, alpha, beta) => runner.MatMul(a, b, c, x, y, alpha, beta));
        CheckShapes<BFloat16, float>((a, b, c, x, y, alpha, beta) => runner.MatMul(a, b, c, x, y, alpha, beta));
        CheckRounding(runner);
        CheckOverlaps(runner);
        CheckRecording(runner);

        float[,] two = { { 1, 2 }, { 3, 4 } };
        runner.MatMul(two, two, two, transposeB: true, beta: 1);
        Expect.Same([6, 13, 14, 29], two.Cast<float>().ToArray(), "ordinary arrays");
        Expect.Throws<ArgumentException>(() => runner.MatMul(new float[2, 3], new float[2, 3], two), "2 x 3 by 2 x 3");
        Expect.Throws<ArgumentException>(() => runner.MatMul(two, two, new float[2, 3]), "into 2 x 3");
        Expect.Throws<ArgumentNullException>(() => runner.MatMul(two, (float[,])null, two));
        Expect.Throws<NotSupportedException>(() => runner.Record(() => runner.MatMul(two, two, two)), "resident");
    }

    ResidentView2D<T> Matrix<T>(int rows, int columns) where T : unmanaged, INumber<T> =>
        new ResidentArrayGeneric<T>(Enumerable.Range(0, rows * columns)
            .Select(_ => T.CreateChecked(random.Next(-3, 4))).ToArray()).As2D(rows, columns);

    void CheckShapes<T, TResult>(Product<T, TResult> multiply)
        where T : unmanaged, INumber<T> where TResult : unmanaged, INumber<TResult>
    {
        (int, int, int)[] shapes = [(1, 1, 1), (1, 70, 300), (90, 33, 1), (5, 7, 3), (3, 0, 4), (0, 3, 4), (371, 19, 389)];
        foreach (var (m, depth, n) in shapes)
        {
            for (int variant = 0; variant < 4; variant++)
            {
                bool flipA = variant % 2 == 1, flipB = variant >= 2;
                float alpha = flipA ? -0.5f : 1, beta = flipA == flipB ? 0 : 2;
                ResidentView2D<T> a = Inner(flipA ? Matrix<T>(depth + 2, m + 2) : Matrix<T>(m + 2, depth + 2));
                ResidentView2D<T> b = Inner(flipB ? Matrix<T>(n + 2, depth + 2) : Matrix<T>(depth + 2, n + 2));
                ResidentView2D<TResult> c = Matrix<TResult>(m + 2, n + 2);
                if (beta == 0) Inner(c).Fill(TResult.CreateChecked(float.NaN));
                double[] left = Doubles(a), right = Doubles(b), want = Doubles(c);
                for (int i = 0; i < m * n; i++)
                {
                    int row = i / n, column = i % n, place = (row + 1) * (n + 2) + column + 1;
                    double sum = 0;
                    for (int k = 0; k < depth; k++)
                        sum += left[flipA ? k * m + row : row * depth + k] * right[flipB ? column * depth + k : k * n + column];
                    want[place] = alpha * sum + (beta == 0 ? 0 : beta * want[place]);
                }
                multiply(a, b, Inner(c), flipA, flipB, alpha, beta);
                Expect.Close(want, Doubles(c), 0, $"{typeof(T).Name} {m} x {depth} x {n}, variant {variant}");
            }
        }
    }

    static ResidentView2D<T> Inner<T>(ResidentView2D<T> view) where T : unmanaged => view[1..^1, 1..^1];

    static double[] Doubles<T>(ResidentView2D<T> view) where T : unmanaged, INumber<T> =>
        view.Select(double.CreateChecked).ToArray();

    static void CheckRounding(HybRunner runner)
    {
        const int N = 256;
        float[,] fine = new float[N, N], identity = new float[N, N], copy = new float[N, N];
        for (int i = 0; i < N * N; i++) fine[i / N, i % N] = 1 + i * MathF.ScaleB(1, -23);
        for (int i = 0; i < N; i++) identity[i, i] = 1;
        runner.MatMul(fine, identity, copy);
        Expect.Same(fine.Cast<float>().ToArray(), copy.Cast<float>().ToArray(), "all the bits of floats");

        // In 16 bits, the sum would stop at 2048.
        Half[] ones = Enumerable.Repeat(Half.One, 50_003).ToArray(), total = new Half[1];
        runner.MatMul(ones, ones, total, transposeB: true);
        Expect.Same((Half)50_003f, total[0], "a long sum of Half");
    }

    void CheckOverlaps(HybRunner runner)
    {
        foreach (var (row, column) in new[] { (0, 0), (0, 40), (3, 39), (39, 1), (0, 80) })
        {
            ResidentView2D<float> all = Matrix<float>(80, 120), a = all.Slice(0, 0, 40, 40), b = all.Slice(1, 40, 40, 40);
            var want = new float[40, 40];
            runner.MatMul(a.ToArray(), b.ToArray(), want);
            runner.MatMul(a, b, all.Slice(row, column, 40, 40));
            Expect.Same(want.Cast<float>().ToArray(), [.. all.Slice(row, column, 40, 40)], $"result at {row}, {column}");
        }
    }

    [EntryPoint]
    static void AddOne(ResidentView2D<float> x) => Parallel.For(0, x.Columns, i => x[0, i] += 1);

    static void CheckRecording(HybRunner runner)
    {
        ResidentView2D<float> x = new FloatResidentArray([1, 0]).As2D(1, 2);
        using FloatResidentArray step = new([1, 1, 1, 0]);
        var addOne = runner.Bind(AddOne);
        cuda.StreamCreate(out cudaStream_t stream);
        using HybRecording recording = runner.Record(() =>
        {
            addOne(x);
            runner.MatMul(x, step.As2D(2, 2), x);
            addOne(x);
        });
        Expect.Same([1, 0], x.ToArray().Cast<float>().ToArray(), "before the replays");
        recording.Replay();
        runner.SetStream(stream);
        recording.Replay();
        runner.TrimMemory();
        recording.Replay();
        Expect.Same([19, 12], x.ToArray().Cast<float>().ToArray(), "after three");
        step.Dispose();
        Expect.Throws<ObjectDisposedException>(recording.Replay);
        cuda.StreamDestroy(stream);
    }
}

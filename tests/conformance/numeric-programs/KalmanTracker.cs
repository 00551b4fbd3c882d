// Tracks targets through missing readings with a Kalman filter on a small matrix class.
using System;
using System.Diagnostics;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public class KalmanTracker : Case
{
    public sealed class Matrix(double[,] cells)
    {
        public int Rows => cells.GetLength(0);
        public int Columns => cells.GetLength(1);
        public double this[int row, int column] => cells[row, column];
        public Matrix T => Of(Columns, Rows, (r, c) => this[c, r]);

        public static Matrix Of(int rows, int columns, Func<int, int, double> cell)
        {
            var values = new double[rows, columns];
            for (int r = 0; r < rows; r++)
                for (int c = 0; c < columns; c++) values[r, c] = cell(r, c);
            return values;
        }

        public static implicit operator Matrix(double[,] values) => new(values);
        public static Matrix operator +(Matrix a, Matrix b) => Of(a.Rows, a.Columns, (r, c) => a[r, c] + b[r, c]);
        public static Matrix operator *(Matrix a, double k) => Of(a.Rows, a.Columns, (r, c) => a[r, c] * k);

        public static Matrix operator *(Matrix a, Matrix b)
        {
            Debug.Assert(a.Columns == b.Rows, "inner sizes differ");
            return Of(a.Rows, b.Columns, (r, c) => Enumerable.Range(0, a.Columns).Sum(k => a[r, k] * b[k, c]));
        }
    }

    readonly Matrix observe = new double[,] { { 1, 0 } };
    public TimeSpan Period { get; init; } = TimeSpan.FromMilliseconds(250);

    [EntryPoint]
    public void Track(double?[][] readings, double[] speeds) => Parallel.For(0, readings.Length, target =>
    {
        Matrix step = new double[,] { { 1, Period.TotalSeconds }, { 0, 1 } };
        Matrix identity = Matrix.Of(2, 2, static (r, c) => r == c ? 1 : 0);
        Matrix state = new double[,] { { readings[target][0] ?? 0 }, { 0 } }, covariance = identity * 10;
        foreach (double? reading in readings[target][1..])
        {
            state = step * state;
            covariance = step * covariance * step.T + identity * 0.01;
            if (reading is not { } position) continue;
            Matrix gain = covariance * observe.T * (1 / ((observe * covariance * observe.T)[0, 0] + 0.5));
            state += gain * (position - state[0, 0]);
            covariance = (identity + gain * observe * -1) * covariance;
        }
        speeds[target] = state[1, 0];
    });

    public override void Check(HybRunner runner)
    {
        var random = new Random(3);
        double?[][] readings = [.. Enumerable.Range(0, 8).Select(speed => Enumerable.Range(0, 12)
            .Select(t => random.Next(5) == 0 ? (double?)null : speed * t + random.NextDouble()).ToArray())];
        double[] want = new double[8], got = new double[8];
        Track(readings, want);
        runner.Bind(Track)(readings, got);
        Expect.Same(want, got);
    }
}

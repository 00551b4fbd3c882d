#nullable enable
using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Each lane of a team finds an extreme of its own. Ties, zeros of both signs and NaNs must come out as in one thread.
public class SharedSearches : Twin
{
    [EntryPoint]
    public void FirstAndLast(float[] a, float[] values, int[] places, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        float largest = a[r * columns], least = float.PositiveInfinity;
        int first = -1, last = -1;
        for (int c = 0; c < columns; c++)
        {
            if (a[r * columns + c] > largest) (largest, first) = (a[r * columns + c], c);
            if (least >= a[r * columns + c]) (least, last) = (a[r * columns + c], c);
        }
        (values[2 * r], values[2 * r + 1], places[2 * r], places[2 * r + 1]) = (largest, least, first, last);
    });

    [EntryPoint]
    public void ByMethods(float[] a, int[] numbers, float[] values, int[] ranges, int rows, int columns) =>
        Parallel.For(0, rows, r =>
        {
            float largest = float.NegativeInfinity;
            int low = int.MaxValue, high = int.MinValue;
            for (int c = 0; c < columns; c++)
            {
                largest = Math.Max(largest, a[r * columns + c]);
                low = Math.Min(low, numbers[r * columns + c]);
                high = Math.Max(numbers[r * columns + c], high);
            }
            (values[r], ranges[r]) = (largest, high - low);
        });

    // Here a NaN wins, and the second best depends on the order.
    [EntryPoint]
    public void NearMisses(float[] a, float[] values, int rows, int columns) => Parallel.For(0, rows, r =>
    {
        float latest = -1, best = -1, before = -1;
        for (int c = 0; c < columns; c++)
        {
            float value = a[r * columns + c];
            latest = latest >= value ? latest : value;
            if (value > best) (before, best) = (best, value);
        }
        (values[2 * r], values[2 * r + 1]) = (latest, before);
    });

    protected override void Compare()
    {
        float[][] palettes = [[0f, -0f], [1, 2, 3, -1, 0f, -0f, 3], [1, 2, float.NaN, -5, 7, 4, 6, 0], [float.NaN]];
        foreach (float[] palette in palettes)
        {
            foreach ((int rows, int columns) in new[] { (9, 17), (50, 100), (7, 1025) })
            {
                Same($"{rows} by {columns} of {palette.Length} values", kernels =>
                {
                    int[] numbers = Numbers(rows * columns), places = new int[2 * rows], ranges = new int[rows];
                    float[] a = Array.ConvertAll(numbers, n => palette[(n >> 5 & 0xFFFF) % palette.Length]);
                    float[] values = new float[2 * rows], largest = new float[rows], misses = new float[2 * rows];
                    kernels.FirstAndLast(a, values, places, rows, columns);
                    kernels.ByMethods(a, numbers, largest, ranges, rows, columns);
                    kernels.NearMisses(a, misses, rows, columns);
                    return [values, places, largest, ranges, misses];
                });
            }
        }
    }
}

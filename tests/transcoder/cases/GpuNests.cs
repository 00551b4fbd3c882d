// Which version each kind of nest gets on a GPU. No guard asks for a size that no array has.
// options: --report-loops --reassociate
// never: 2147483647 <=
class Kernels
{
    // says: the nest is collapsed, and threads share 'row', 'column'
    // says: at large sizes, this loop runs on tiles in shared memory and registers
    // emits: hyb::tile_sums<float, 1>(
    [EntryPoint]
    static void Product(float[] c, float[] a, float[] b, int n) => Parallel.For(0, n, row =>
    {
        for (int k = 0; k < n; k++)
            for (int column = 0; column <= row; column++) c[row * n + column] += a[row * n + k] * b[column * n + k];
    });

    // says: at large sizes, this loop runs on tensor cores
    // emits: hyb::tensor_sums(
    [EntryPoint]
    static void HalfProduct(float[] c, Half[] a, Half[] b, int n) => Parallel2D.For(0, n, 0, n, (j, i) =>
    {
        float sum = 0;
        for (int k = 0; k < n; k++) sum += (float)a[i * n + k] * (float)b[k * n + j];
        c[i * n + j] = sum;
    });

    // says: where all rows have one length, a matrix stands for 'left', 'right', 'result'
    // emits: hyb::rows_are_apart<0>(result, right)
    [EntryPoint]
    static void JaggedProduct(int[][] result, int[][] left, int[][] right, int n) => Parallel.For(0, n, i =>
    {
        for (int j = 0; j < n; j++)
        {
            int sum = 0;
            for (int k = 0; k < n; k++) sum += left[i][k] * right[k][j];
            result[i][j] = sum;
        }
    });

    // says: threads take square patches, since it transposes
    [EntryPoint]
    static void Transpose(float[,] to, float[,] from) =>
        Parallel2D.For(0, to.GetLength(0), 0, to.GetLength(1), (x, y) => to[y, x] = from[x, y]);

    // says: the nest is collapsed, and threads share 'y', 'x'
    [EntryPoint]
    static void WrappedBorders(int[] to, int[,] from, int width, int height) => Parallel.For(0, height, y =>
    {
        for (int x = 0; x < width; x++)
            for (int dy = -1; dy <= 1; dy++)
                for (int dx = -1; dx <= 1; dx++)
                    if (dx != 0 || dy != 0) to[y * width + x] += from[(y + dy + height) % height, Math.Clamp(x + dx, 0, width - 1)];
    });

    // A fault in one row must not leave others half done.
    // says: its inner loops get no threads of their own, since it may throw
    [EntryPoint]
    static void ScaleByKey(float[,] rows, int[] keys, float[] scales) => Parallel.For(0, keys.Length, i =>
    {
        float scale = scales[keys[i]];
        for (int j = 0; j < rows.GetLength(1); j++) rows[i, j] *= scale;
    });

    // says: lanes share this loop, and fold their terms in order
    [EntryPoint]
    static void Smooth(float[] last, float[] a, int n) => Parallel.For(0, last.Length, i =>
    {
        float state = 0;
        for (int j = 0; j < n; j++) state = state * 0.5f + a[i * n + j];
        last[i] = state;
    });

    // emits: hyb::Team<32>::repeats(
    // emits: hyb::Team<32>::take_ticket(&found[0],
    [EntryPoint]
    static void Visit(int[] starts, int[] counts, int[] neighbours, int[] levels, int[] next, int[] found) =>
        Parallel.For(0, counts.Length, v =>
        {
            for (int edge = 0; edge < counts[v]; edge++)
            {
                int other = neighbours[starts[v] + edge];
                if (levels[other] < 0 && Interlocked.CompareExchange(ref levels[other], v, -1) == -1)
                    next[Interlocked.Increment(ref found[0]) - 1] = other;
            }
        });

    // says: where the outer iterations are few, all threads share this loop
    [EntryPoint]
    static void Channels(float[][] channels, float[] window) => Parallel.For(0, channels.Length, c =>
    {
        float[] samples = channels[c];
        for (int i = 0; i < samples.Length; i++) samples[i] *= window[i];
    });

    // says: the nest is collapsed, and threads share 'once', 'edge'
    [EntryPoint]
    static void SerialLoop(float[] grid, int n)
    {
        for (int edge = 0; edge < n; edge++) grid[edge] = 1;
        Parallel.For(n, grid.Length, i => grid[i] = 0);
    }

    // says: lanes do not share its inner loops, since iterations of an inner loop may meet in 'sums'
    [EntryPoint]
    static void Prefixes(int[,] sums) => Parallel.For(0, sums.GetLength(0), i =>
    {
        for (int j = 1; j < sums.GetLength(1); j++) sums[i, j] += sums[i, j - 1];
    });

    // says: this loop is unrolled, so that a local array stays in registers
    [EntryPoint]
    static void Schedule(uint[] words) => Parallel.For(0, words.Length, i =>
    {
        Span<uint> terms = stackalloc uint[24];
        terms[0] = terms[1] = words[i];
        for (int t = 2; t < 24; t++) terms[t] = terms[t - 1] * 5 ^ terms[t - 2];
        words[i] = terms[23];
    });
}

// Right, but slow: each thread walks along a row of its own, in double arithmetic.
class SlowRows : Bug
{
    [EntryPoint]
    static void Average(float[] matrix, float[] means, int width) => Parallel.For(0, means.Length, row =>
    {
        float sum = 0;
        for (int column = 0; column < width; column++)
            sum += matrix[row * width + column]; // bug
        means[row] = (float)(sum * (1.0 / width)); // bug
    });

    public override void Run(HybRunner runner) => runner.Bind(Average)(new float[1 << 20], new float[1024], 1024);
}

// The last iteration reads past the end.
class OffByOne : Bug
{
    [EntryPoint]
    static void Differences(int[] values, int[] steps) => Parallel.For(0, steps.Length, i =>
    {
        steps[i] = values[i + 1] - values[i]; // bug
    });

    public override void Run(HybRunner runner) => runner.Bind(Differences)(Counting(8), new int[8]);
}

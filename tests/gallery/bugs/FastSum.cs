// Right in Debug but wrong in Release, where FAST_MATH lets the compiler cancel the correction of the sum.
class FastSum : Bug
{
    [EntryPoint]
    static void Add(float[] values, float[] total)
    {
        float sum = 0, lost = 0;
        foreach (float value in values)
        {
            float next = sum + (value - lost);
            lost = next - sum - (value - lost);
            sum = next;
        }
        total[0] = sum; // bug
    }

    public override void Run(HybRunner runner) =>
        runner.Bind(Add)([.. Enumerable.Repeat(0.1f, 1_000_000)], new float[1]);
}

// Right, but slow: a table that never changes is sent to the GPU at every launch.
class Reupload : Bug
{
    [EntryPoint]
    static void Step(int[] table, int[] states) => Parallel.For(0, states.Length, i => states[i] = table[states[i]]);

    public override void Run(HybRunner runner)
    {
        int[] table = Counting(1 << 20), states = Counting(8);
        for (int round = 0; round < 200; round++) runner.Bind(Step)(table, states);
    }
}

// The input is never sent, because it is marked [Out].
class LostInput : Bug
{
    [EntryPoint]
    static void Double([Out] int[] values) => Parallel.For(0, values.Length, i => values[i] *= 2); // bug

    public override void Run(HybRunner runner)
    {
        int[] values = Counting(8);
        runner.Bind(Double)(values);
        Show(values);
    }
}

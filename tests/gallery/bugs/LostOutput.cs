// The results go to a new array, which the caller never sees.
class LostOutput : Bug
{
    [EntryPoint]
    static void Bounds([In] int[] values, [Out] int[] ends) => ends = [values[0], values[^1]]; // bug

    public override void Run(HybRunner runner)
    {
        int[] ends = new int[2];
        runner.Bind(Bounds)(Counting(8), ends);
        Show(ends);
    }
}

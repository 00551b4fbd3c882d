// The results never come back, because they are marked [In].
class AllZeros : Bug
{
    [EntryPoint]
    static void Square([In] int[] values, [In] int[] squares) => Parallel.For(0, values.Length, i =>
    {
        squares[i] = values[i] * values[i]; // bug
    });

    public override void Run(HybRunner runner)
    {
        int[] squares = new int[8];
        runner.Bind(Square)(Counting(8), squares);
        Show(squares);
    }
}

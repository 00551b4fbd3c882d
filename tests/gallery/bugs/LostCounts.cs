// The build proves one race, and only the data can show the other.
class LostCounts : Bug
{
    [EntryPoint]
    static void Tally(int[] values, int[] total) =>
        Parallel.For(0, values.Length, i => total[0] += values[i]); // bug

    [EntryPoint]
    static void Invert(int[] order, int[] places) =>
        Parallel.For(0, order.Length, i => places[order[i]] = i + 1); // bug

    public override void Run(HybRunner runner)
    {
        int[] places = new int[4];
        runner.Bind(Invert)([2, 0, 1, 2], places);
        Show(places);
    }
}

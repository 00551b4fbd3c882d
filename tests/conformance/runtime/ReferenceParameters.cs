using Hybridizer.Runtime.CUDAImports;

// ref, out and in parameters work through dynamic and through Bind, and two that name one variable stay one.
public class ReferenceParameters : Case
{
    record struct Totals(byte Count, double Sum);

    [EntryPoint]
    static void Gather(int[] values, ref Totals totals, out long last, in Totals extra)
    {
        foreach (int value in values) totals = new Totals((byte)(totals.Count + 1), totals.Sum + value);
        last = values[^1] + extra.Count;
    }

    [EntryPoint]
    static void Both(ref int first, ref int second)
    {
        first += 10;
        second *= 2;
    }

    public override void Check(HybRunner runner)
    {
        int[] values = [1, 2, 4];
        Totals totals = new(1, 0.5), extra = new(100, 0);
        int status = runner.Wrap(this).Gather(values, ref totals, out long last, extra);
        Expect.Same((0, new Totals(4, 7.5), 104L), (status, totals, last), "through dynamic");

        runner.Bind(Gather)(values, ref totals, out last, in totals);
        Expect.Same((new Totals(7, 14.5), 11L), (totals, last), "through Bind");

        runner.Bind(Both)(ref values[1], ref values[1]);
        Expect.Same([1, 24, 4], values, "one element twice");
    }
}

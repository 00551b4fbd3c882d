// The total starts again in each round, which a debugger shows.
class WrongTotal : Bug
{
    [EntryPoint]
    static void Digits(int[] values) => Parallel.For(0, values.Length, i =>
    {
        int total = 0, radix = 10;
        for (int rest = values[i]; rest > 0; rest /= radix)
        {
            int digit = rest % radix;
            total = digit; // bug
        }
        values[i] = total;
    });

    public override void Run(HybRunner runner) => runner.Bind(Digits)([12, 345]);
}

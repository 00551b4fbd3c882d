// What For and Run cannot launch is an error at the lambda's line, unless it may be meant for the host.
// says: each thread would return a value of its own
class Host
{
    static void Launch(HybRunner runner, int[] a, List<Action<int>> steps)
    {
        runner.For(0, 1, i => System.IO.File.Delete("a")); // error HYB0105
        a[0] = runner.Run(() => threadIdx.x); // error HYB0201
        steps.Add(i => System.IO.File.Delete("b"));
        runner.For(0, 1, steps[0]);
        Anywhere(null, () => System.IO.File.Delete("c")); // warning HYB0112
    }

    static void Anywhere(HybRunner runner, Action body)
    {
        if (runner is null) body();
        else runner.Run(body);
    }
}

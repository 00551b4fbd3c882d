// What For and Run cannot launch is an error at the lambda's line, unless it only shares a collection with a kernel.
// says: each thread would return a value of its own
class Host
{
    static void Launch(HybRunner runner, int[] a, List<Action<int>> steps)
    {
        runner.For(0, 1, i => System.IO.File.Delete("a")); // error HYB0105
        a[0] = runner.Run(() => threadIdx.x); // error HYB0201
        steps.Add(i => System.IO.File.Delete("b"));
        runner.For(0, 1, steps[0]);
    }
}

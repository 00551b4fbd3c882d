using Hybridizer.Runtime.CUDAImports;

// Usage: PROGRAM direct|launch. It is built with level 2, mask 6, block 1 and ids 200 to 300.
static class Gated
{
    [EntryPoint]
    static void Loop(int[] evaluations) => Parallel.For(-2, 600, i =>
    {
        if (i is not (-1 or 199 or 255 or 256 or 300 or 301)) return;
        KernelTrace.Write(2, 3, $"on {Interlocked.Increment(ref evaluations[0]) > 0}");
        KernelTrace.Write(3, 2, $"above the level {evaluations[1]++}");
        KernelTrace.Write(0, 9, $"outside the mask {evaluations[1]++}");
        KernelTrace.Write(0, 2, i - 101, $"under an id of its own");
        for (int level = 1; level < 5; level++) KernelTrace.Write(level, (uint)level, $"level {level}");
    });

    [EntryPoint]
    static void Blocks()
    {
        if (threadIdx.x % 60 == 0) KernelTrace.Write(0, 2, $"block {blockIdx.x}, thread {threadIdx.x}");
    }

    static void Main(string[] arguments)
    {
        int[] evaluations = [0, 0];
        if (arguments[0] == "direct")
        {
            Loop(evaluations);
        }
        else
        {
            HybRunner.Cuda().Bind(Loop)(evaluations);
            HybRunner.Cuda().Bind(Blocks, 3, 140)();
        }
        Console.WriteLine($"evaluations: {evaluations[0]} on, {evaluations[1]} off");
    }
}

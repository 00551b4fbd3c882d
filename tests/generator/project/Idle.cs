using Hybridizer.Runtime.CUDAImports;

static class Idle
{
    [EntryPoint]
    static void Run() { }
}

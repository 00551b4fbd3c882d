// options: --kernel-trace-level 1
// emits: u"Case.cs"
// never: u"above the level"
// kernel: Kernels_Named Flat; heap, output
// kernel: Kernels_Off Flat
#define HYBRIDIZER_TRACE

static class Kernels
{
    [EntryPoint]
    static void Named(int count) => TracedParallel.For(0, count, i => KernelTrace.Write(1, 1, $"named"));

    [EntryPoint]
    static void Plain(int count) => Parallel.For(0, count, i => KernelTrace.Write(1, 1, $"plain")); // warning HYB0601

    [EntryPoint]
    static void WithId(int count) => Parallel.For(0, count, i => KernelTrace.Write(1, 1, i, $"with its own id"));

    [EntryPoint]
    static void Off(int count) => Parallel.For(0, count, i => KernelTrace.Write(2, 1, $"above the level"));
}

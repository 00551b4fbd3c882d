// A user's native function gets native types, bare pointers and C strings, whatever its C# body does.
// emits: #include "mine.cuh"
// emits: hyb::bit_cast<Kernels_Pair>(swap_pair(hyb::bit_cast<float2>(
// emits: report("a \"b\"", (float2*)pairs.data, &
// emits: (int32_t)(WIDTH)
// emits: on_cuda()
// never: on_cpu
// kernel: Kernels_Run Single
[IntrinsicInclude("mine.cuh")]
class Kernels
{
    [IntrinsicType("float2")]
    struct Pair { public float X, Y; }

    [IntrinsicFunction("swap_pair")] static Pair Swap(Pair pair) => throw new NotImplementedException();
    [IntrinsicFunction("report")] static extern void Report(string label, Pair[] pairs, out int count);
    [IntrinsicFunction("on_cpu"), IntrinsicFunction("on_cuda", 1)] static void Either() => System.IO.File.Delete("x");
    [IntrinsicConstant("WIDTH")] static int Width => 0;

    [EntryPoint]
    static void Run(Pair[] pairs)
    {
        pairs[Width] = Swap(pairs[0]); // warning HYB0208
        Report("a \"b\"", pairs, out _);
        Either();
    }

    [IntrinsicFunction("first_of")] static extern int First(int[] values);

    // The number that comes back takes nothing of the array to the host.
    [EntryPoint]
    static void Numbers(int[] result, int count) => Parallel.For(0, count, i => result[i] = First(new int[count]));
}

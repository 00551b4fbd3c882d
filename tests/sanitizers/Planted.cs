using System.Runtime.CompilerServices;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Usage: planted KERNEL. Built without checks, each kernel has a fault that only a sanitizer can report.</summary>
public class Planted
{
    [InlineArray(3)]
    struct Three
    {
        int first;
    }

    [EntryPoint]
    public static void PastTheEnd(int[] values) => values[values[0]] = 1;

    // The barrier puts the frame on a fiber's stack.
    [EntryPoint]
    public static void PastTheFrame(int[] values)
    {
        Three local = default;
        CUDAIntrinsics.__syncthreads();
        local[values[0]] = threadIdx.x;
        values[1] = local[values[1]];
    }

    [EntryPoint]
    public static void ByZero(int[] values) => values[2] = values[0] / values[1];

    static void Main(string[] arguments)
    {
        Action<int[]> kernel = arguments[0] switch
        {
            nameof(PastTheEnd) => PastTheEnd,
            nameof(PastTheFrame) => PastTheFrame,
            _ => ByZero,
        };
        HybRunner.OMP().SetDistrib(1, 1).Bind(kernel)([3, 0, 0]);
    }
}

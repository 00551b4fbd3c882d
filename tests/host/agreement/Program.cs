using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

// Prints what main.c does.
HybRunner runner;
try
{
    runner = HybRunner.AutoCPU();
}
catch (ApplicationException error)
{
    Console.WriteLine(error.Message.Split(" Paths tried")[0]);
    return;
}
Console.WriteLine(runner.Flavor);

Span<long> words = new long[3];
Span<byte> bytes = MemoryMarshal.AsBytes(words);
runner.Bind(Kernels.Overlap)(bytes[14..20], bytes[3..12], words[1..2], bytes[..3], out long misaligned);
Console.WriteLine($"{words[0]:x} {words[1]:x} {words[2]:x}, misaligned by {misaligned}");

Span<int> whole = new int[4];
runner.Bind(Kernels.Distance)(whole, whole[3..3], out long distance);
Console.WriteLine($"distance {distance}");

for (int kind = 0; kind <= 8; kind++)
{
    try
    {
        runner.Bind(Kernels.Fault)(kind, [0, 0]);
    }
    catch (Exception error)
    {
        Console.WriteLine($"{error.GetType()}: {error.Message}");
    }
}

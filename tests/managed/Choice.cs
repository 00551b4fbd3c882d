using System;
using Hybridizer.Runtime.CUDAImports;

// Usage: PROGRAM CUDA|OMP|AVX [SATELLITE]. Makes two runners, launches on each and prints the flavor, or the refusal.
static class Choice
{
    [EntryPoint]
    static void Increase(int[] cell) => cell[0]++;

    static void Main(string[] arguments)
    {
        string name = arguments.Length > 1 ? arguments[1] : null;
        int[] cell = [0];
        try
        {
            for (int round = 0; round < 2; round++)
            {
                HybRunner runner = arguments[0] switch
                {
                    "CUDA" => HybRunner.Cuda(name),
                    "OMP" => HybRunner.OMP(name),
                    _ => HybRunner.AVX(name),
                };
                runner.Bind(Increase)(cell);
                Console.WriteLine($"{runner.Flavor} {cell[0]}");
            }
        }
        catch (ApplicationException error)
        {
            Console.WriteLine($"refused: {error.Message}");
        }
    }
}

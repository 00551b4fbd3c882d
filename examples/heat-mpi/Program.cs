using System.Diagnostics;
using Hybridizer.Runtime.CUDAImports;

Ranks.Start(out int rank, out int ranks, out int rankOnNode);
if (args is not [string path, string sizeText, string stepsText] ||
    !int.TryParse(sizeText, out int size) || size < ranks || !int.TryParse(stepsText, out int steps))
{
    if (rank == 0) Console.Error.WriteLine("Usage: heat FILE SIZE STEPS, where SIZE is at least the number of ranks");
    Ranks.Finish();
    return 2;
}

// The ranks of a node take its GPUs in turn. Without any, the CPU stands in as device 0.
cuda.GetDeviceCount(out int devices);
using HybRunner runner = HybRunner.Cuda(rankOnNode % devices);
Console.WriteLine($"rank {rank} of {ranks}: {runner.Flavor}, device {runner.Device}");

using var strip = new Strip(runner, size, rank, ranks);
strip.Heat(x: 0.4, y: 0.45, radius: 0.15, temperature: 100);
strip.Heat(x: 0.7, y: 0.7, radius: 0.1, temperature: 60);

var clock = Stopwatch.StartNew();
for (int step = 0; step < steps; step++) strip.Step();
clock.Stop();

double hottest = Ranks.Max(strip.Hottest());
if (rank == 0) Console.WriteLine($"hottest cell {hottest:F6} after {steps} steps, in {clock.ElapsedMilliseconds} ms");

strip.Save(path);
Ranks.Finish();
return 0;

using System;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Launches on every GPU and on the CPU, and the host's indexer, each write their part of one resident array at once.
public class ResidentStoresAtOnce : Case
{
    const int Part = 1000, Rounds = 300;

    [EntryPoint]
    static void Increase(IntResidentArray values, IntResidentArray counts, int part)
    {
        Parallel.For(0, Part, i => values[part * Part + i]++);
        counts[part * Part]++;
    }

    static void Race(HybRunner[] runners, bool startsWithSpan)
    {
        int parts = runners.Length + 1;
        using IntResidentArray values = new(parts * Part), counts = new(parts * Part);
        if (startsWithSpan) values.AsSpan().Clear();
        Task[] launchers = [.. runners.Select((runner, part) => Task.Factory.StartNew(() =>
        {
            var increase = runner.Bind(Increase);
            for (int round = 0; round < Rounds; round++)
            {
                // In either order, so that two launches could wait for each other.
                increase(values, counts, part);
                increase(counts, values, part);
            }
        }, TaskCreationOptions.LongRunning))];

        int passes = 0;
        for (; !Array.TrueForAll(launchers, launcher => launcher.IsCompleted); passes++)
        {
            for (int i = runners.Length * Part; i < parts * Part; i++) values[i]++;
        }
        Task.WaitAll(launchers);
        int[] want = [.. Enumerable.Range(0, parts * Part).Select(i =>
            i / Part == runners.Length ? passes : i % Part == 0 ? 2 * Rounds : Rounds)];
        Expect.Same(want, values.ToArray(), $"with a span: {startsWithSpan}");
    }

    public override void Check(HybRunner runner)
    {
        cuda.GetDeviceCount(out int devices);
        HybRunner[] runners = runner.Flavor == "CUDA"
            ? [.. Enumerable.Range(0, devices).Select(device => HybRunner.Cuda(device))]
            : [runner];
        // A build for CUDA alone has no satellite for the CPU.
        if (File.Exists(Path.ChangeExtension(GetType().Assembly.Location, null) + "_OMP.dll"))
            runners = [.. runners, HybRunner.OMP()];
        Race(runners, startsWithSpan: false);
        Race(runners, startsWithSpan: true);
    }
}

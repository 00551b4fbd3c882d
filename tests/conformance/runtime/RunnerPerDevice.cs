using System;
using System.Linq;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Each device, of however many there are, has a runner; resident arrays follow the launches from one to the next.
public class RunnerPerDevice : Case
{
    static readonly IntResidentArray Terms = new(100);

    [EntryPoint]
    public static void AddTerms(IntResidentArray sums) => Parallel.For(0, (int)sums.Count, i => sums[i] += Terms[i]);

    [EntryPoint]
    public static void Negate(int[] values) => Parallel.For(0, values.Length, i => values[i] = -values[i]);

    public override void Check(HybRunner runner)
    {
        cuda.GetDeviceCount(out int count);
        Expect.Throws<ArgumentOutOfRangeException>(() => HybRunner.Cuda(count), $"numbered 0 to {count - 1}");
        HybRunner[] runners = [.. Enumerable.Range(0, count).Select(device => HybRunner.Cuda(device))];
        Expect.Same([.. Enumerable.Range(0, count)], runners.Select(each => each.Device).ToArray(), "their devices");

        using var sums = new IntResidentArray(100);
        for (int round = 1; round <= 2; round++)
        {
            Terms[99] = round;
            foreach (HybRunner each in runners) each.Bind(AddTerms)(sums);
        }
        Expect.Same(3 * count, sums[99], "a sum that visited each device twice");

        Parallel.ForEach(runners, each =>
        {
            using var own = new IntResidentArray(100);
            using HybRecording add = each.Record(() => each.Bind(AddTerms)(own));
            for (int round = 0; round < 10; round++) add.Replay();
            Expect.Same(20, own[99], $"replays on device {each.Device}");
        });
        Expect.Same(0, runner.Device, "this thread's device");

        int[] values = [1, 2];
        using (runners[^1].KeepResident(values)) runners[^1].Bind(Negate)(values);
        Expect.Same([-1, -2], values, "kept on the last device");
        if (count == 1 || runner.Flavor != "CUDA") return;
        using ResidentGraph kept = runner.KeepResident(values);
        cuda.SetDevice(1);
        Expect.Throws<NotSupportedException>(() => runner.Bind(Negate)(values), "kept resident on GPU 0");
        cuda.SetDevice(0);
    }
}

using Hybridizer.Runtime.CUDAImports;

// A plug-in, built in two versions. It leaves its runner, delegates and device data in statics, as plug-ins do.
public static class Effect
{
#if SECOND
    const int Version = 2;
#else
    const int Version = 1;
#endif

    public struct Sample
    {
        public int Value;
        public Gain Gain;
    }

    public class Gain
    {
        public virtual int Apply(int value) => value * Version;
    }

    sealed class Boost : Gain
    {
        public override int Apply(int value) => value * Version + Offsets[1];
    }

    static readonly int[] Offsets = [0, 0];
    static HybRunner runner;
    static Action<int[]> fill;
    static IntResidentArray counts;
    static ResidentGraph kept;
    static HybRecording steps;

    [EntryPoint]
    public static void Fill(int[] values) => Parallel.For(0, values.Length, i => values[i] = Version);

    [EntryPoint]
    static void Count(IntResidentArray values) => Parallel.For(0, values.Length, i => values[i] += Version);

    [EntryPoint]
    static void Amplify(Sample[] samples, Func<int, int> next, List<Gain> made)
    {
        Parallel.For(0, samples.Length, i => samples[i].Value = next(samples[i].Gain.Apply(1)));
        made.Add(new Boost());
    }

    public static int SumOn(HybRunner hosts, IntResidentArray values)
    {
        hosts.For(0, values.Length, i => values[i] = Version);
        return hosts.Sum(values);
    }

    public static object NewGain() => new Boost();

    /// <summary>Gives the version of the kernels that ran.</summary>
    public static int Run()
    {
        runner = HybRunner.OMP();
        int[] values = new int[100];
        (fill = runner.Bind(Fill))(values);

        counts = new IntResidentArray(1000);
        counts.AsSpan().Clear();
        steps = runner.Record(() => runner.Bind(Count)(counts));
        steps.Replay();

        // So many that the launch's memory is put by for the next.
        Sample[] samples = [.. Enumerable.Range(0, 5000).Select(_ => new Sample { Gain = new Boost() })];
        List<Gain> made = [];
        runner.Bind(Amplify)(samples, value => value, made);

        int[] onDevice = new int[10];
        kept = runner.KeepResident(onDevice);
        fill(onDevice);
        kept.RefreshHost();
        // Left for the unloading to bring back.
        fill(onDevice);

        int returned = runner.Run(() => Version);
        int[] results = [values[99], counts[999], samples[^1].Value, made[0].Apply(1), onDevice[9], returned];
        return results.Distinct().Single();
    }

    public static int RunDynamically()
    {
        int[] first = [0], second = [0];
        ((dynamic)HybRunner.OMP()).Fill(first);
        HybRunner.OMP().Wrap(typeof(Effect)).Fill(second);
        return Math.Min(first[0], second[0]);
    }

    static void Main() { }
}

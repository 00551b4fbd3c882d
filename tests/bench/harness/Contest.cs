using System.Runtime.Intrinsics.X86;
using Hybridizer.Runtime.CUDAImports;

/// <summary>One way to do a workload's job.</summary>
/// <param name="IsStrict">Whether it is held to <see cref="Tolerances.Strict"/>.</param>
public sealed record Contender(string Name, Action Run, bool IsStrict = true)
{
    /// <inheritdoc cref="Job.Collect"/>
    public Action? Collect { get; init; }

    public Rival? Rival { get; init; }
}

/// <summary>A workload at one size: its data, the right result, and those that compete on them.</summary>
public sealed class Contest : IDisposable
{
    public const string DotNet = ".NET";

    readonly List<ResidentGraph> kept = [];

    public Contest(Workload workload, int size)
    {
        (Workload, Size, Data) = (workload, size, workload.Make(size));
        Data.Expect(() => workload.Reference(size, Data));
    }

    public Workload Workload { get; }

    public int Size { get; }

    public Data[] Data { get; }

    /// <summary>Add all before any runs, since they may copy the initial values.</summary>
    public List<Contender> Contenders { get; } = [];

    /// <param name="build">The workload, or the same class from another build.</param>
    public void AddKernel(string name, Workload build, HybRunner runner, Job job, bool isStrict = true)
    {
        ResidentGraph[] graphs = Array.ConvertAll(job.Graphs, runner.KeepResident);
        kept.AddRange(graphs);
        Action refresh = () => Array.ForEach(graphs, graph => graph.RefreshHost());
        Contenders.Add(new(name, build.Launcher(runner, Size, job), isStrict)
        {
            Collect = job.Collect is null ? null : refresh + job.Collect,
        });
    }

    /// <summary>Adds each CPU flavor, and .NET where it can run the kernel.</summary>
    public void AddHosts(IEnumerable<string> flavors)
    {
        foreach (string flavor in flavors)
            AddKernel(flavor, Workload, Catalog.Runner(Workload, flavor), Workload.ArrangeOnHost(Size, Data));
        if (Workload.Kernel is null || Workload.Has(Traits.Blocks)) return;
        Job job = Workload.ArrangeOnHost(Size, Data);
        Contenders.Add(new(DotNet, () => Workload.RunInDotNet(job)) { Collect = job.Collect });
    }

    /// <summary>Adds the rivals on the GPU, or without one those on the CPU, which are built for AVX2.</summary>
    public void AddRivals(DeviceData? device = null, cudaStream_t stream = default)
    {
        IntPtr[] addresses = device?.Addresses ?? Array.ConvertAll(Data, array => array.Address);
        int[] numbers = [.. Workload.Numbers(Size, Data).OfType<int>()];
        foreach (Rival rival in Workload.Rivals)
        {
            if (!rival.Library.Exists || (device is null ? rival.IsOnGpu || !Avx2.IsSupported : !rival.IsOnGpu))
                continue;
            Action run = rival.Library.Bind(rival.Function, Size, addresses, stream, numbers);
            Contenders.Add(new(rival.Function, run, rival.Role is not (Role.Best or Role.Cublas)) { Rival = rival });
        }
    }

    /// <summary>Runs a contender once on the host's arrays, and throws if its result is wrong.</summary>
    /// <returns>The time of that run.</returns>
    public double CheckOnHost(Contender contender)
    {
        Data.Reset();
        double time = Measure.OnHost(contender.Run);
        contender.Collect?.Invoke();
        Verify(contender);
        return time;
    }

    /// <summary>Runs a contender once on the GPU, and throws if its result is wrong.</summary>
    public void CheckOnDevice(Contender contender, DeviceData device)
    {
        if (contender.Rival?.Reference is { } reference) Data.Expect(() => reference(Data));
        device.Run(contender.Run, contender.Collect);
        Verify(contender);
    }

    public void Dispose() => kept.ForEach(graph => graph.Dispose());

    void Verify(Contender contender) => DataSets.Require(contender.Name, Workload.Error(Data, contender.IsStrict),
        contender.IsStrict ? Workload.Tolerances.Strict : Workload.Tolerances.Loose);
}

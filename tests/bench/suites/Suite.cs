using System.Runtime.Intrinsics.X86;

public abstract class Suite(Chart chart)
{
    public Report Report { get; } = new();

    public Chart Chart => chart;

    public bool HasOddSizes { get; init; }

    public abstract IEnumerable<string> Names { get; }

    /// <summary>Why it cannot run on this machine, if so.</summary>
    public virtual string? Obstacle => null;

    public abstract void Run(Func<string, bool> isWanted);

    /// <summary>Marks the variants.</summary>
    protected static string Label(Workload workload) => workload.Name + (workload.Has(Traits.Variant) ? "*" : "");

    protected Sizes SizesOf(Workload workload) => HasOddSizes ? workload.Sizes.Odd : workload.Sizes;

    protected void Introduce(string machine)
    {
        Report.Line($"{machine}, {Environment.ProcessorCount} host cores, .NET {Environment.Version}; medians of up " +
            $"to {Measure.Rounds} rounds, in ms{(HasOddSizes ? ", at odd sizes" : "")}. No mean counts a starred row.");
        if (Catalog.MissingParts.Length > 0)
            Report.Line($"Without these parts, which were not built: {string.Join(", ", Catalog.MissingParts)}.");
    }

    /// <summary>
    /// Makes the data and the references of several workloads at once, then runs each while nothing else does.
    /// </summary>
    protected void RunContests(IEnumerable<Workload> workloads, Func<Workload, int> size, Action<Contest> run)
    {
        // Each holds up to 1 GB.
        const int AtOnce = 8;
        foreach (Workload[] batch in workloads.Chunk(AtOnce))
        {
            Queue<Task<Contest>> ready = new(batch.Select(each => Task.Run(() => new Contest(each, size(each)))));
            Task.WaitAny(Task.WhenAll(ready));
            foreach (Workload workload in batch)
            {
                Report.Attempt(workload.Name, () =>
                {
                    using Contest contest = ready.Dequeue().Result;
                    run(contest);
                });
            }
        }
    }

    /// <summary>OMP, and the vector flavors that can run here. Says which it leaves out.</summary>
    protected List<string> CpuFlavors()
    {
        List<string> flavors = ["OMP"];
        foreach (var (flavor, isSupported) in new[] { ("AVX2", Avx2.IsSupported), ("AVX512", Avx512F.IsSupported) })
        {
            if (isSupported && Catalog.IsBuilt(flavor)) flavors.Add(flavor);
            else Report.Line($"Without {flavor}: {(isSupported ? "it was not built" : "this processor lacks it")}.");
        }
        return flavors;
    }
}

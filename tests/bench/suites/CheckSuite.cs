/// <summary>Shows in a second, and without a GPU, that each C# kernel computes what its reference does.</summary>
public sealed class CheckSuite() : Suite("No times")
{
    public override IEnumerable<string> Names =>
        [.. Workload.All.Select(workload => workload.Name), nameof(ObjectGraphs)];

    public override void Run(Func<string, bool> isWanted)
    {
        List<string> flavors = CpuFlavors();
        foreach (Workload workload in Workload.All.Where(workload => isWanted(workload.Name)))
            Report.Attempt(workload.Name, () => Check(workload, flavors));
        if (isWanted(nameof(ObjectGraphs)))
            Report.Attempt(nameof(ObjectGraphs), () => ObjectGraphs.Check(Runner("OMP")));
    }

    void Check(Workload workload, List<string> flavors)
    {
        int size = workload.Sizes.Check;
        Data[] data = workload.Make(size);
        Workload.Expect(data, arrays => workload.Reference(size, arrays));
        object[] values = [.. data.Select(array => array.Values)];
        foreach (string flavor in flavors)
            Workload.Check(data, flavor, workload.Launcher(Runner(flavor), size, values));
        Report.Line($"{workload.Name} is right on {string.Join(", ", flavors)}.");
    }
}

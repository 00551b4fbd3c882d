/// <summary>Shows in seconds, and without a GPU, that each C# kernel computes what its reference does.</summary>
public sealed class CheckSuite() : Suite(new Chart("No times"))
{
    static IEnumerable<ProgramBenchmark> Programs => Catalog.Programs.Where(program => program.Check is not null);

    public override IEnumerable<string> Names =>
        [.. Catalog.Workloads.Select(workload => workload.Name), .. Programs.Select(program => program.Name)];

    public override void Run(Func<string, bool> isWanted)
    {
        List<string> flavors = CpuFlavors();
        RunContests(Catalog.Workloads.Where(each => isWanted(each.Name)), each => each.Sizes.Check, contest =>
        {
            contest.AddHosts(flavors);
            contest.Contenders.ForEach(contender => contest.CheckOnHost(contender));
            Report.Line($"{contest.Workload.Name} is right on " +
                $"{string.Join(", ", contest.Contenders.Select(contender => contender.Name))}.");
        });
        foreach (ProgramBenchmark program in Programs.Where(program => isWanted(program.Name)))
            Report.Attempt(program.Name, () => program.Check!(Catalog.Runner(program, "OMP")));
    }
}

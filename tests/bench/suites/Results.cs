/// <summary>A workload's times, by the column that each is shown in.</summary>
public sealed record Result(Workload Workload, Dictionary<string, double> Times)
{
    public double? this[string column] => Times.TryGetValue(column, out double time) ? time : null;

    /// <summary>One column's time over another's.</summary>
    public double? Ratio(string over, string under) => this[over] / this[under];
}

/// <summary>The results of a suite, from which come its means and its verdicts on targets.</summary>
/// <param name="workloads">All that the suite has, whether they run or not.</param>
public sealed class Results(Report report, IEnumerable<Workload> workloads)
{
    readonly List<Result> results = [];

    public static bool IsMain(Workload workload) => workload.Set == "main" && !workload.Has(Traits.Variant);

    public static bool IsMainWithoutAllocation(Workload workload) =>
        IsMain(workload) && !workload.Has(Traits.Allocates);

    public static Func<Workload, bool> HasRival(Role role) =>
        workload => Array.Exists(workload.Rivals, rival => rival.Role == role);

    public void Add(Result result) => results.Add(result);

    /// <summary>Adds a row with the geometric mean of each ratio, over those of a set that ran.</summary>
    public void Means(string set, Func<Workload, bool> belongs, params (string Over, string Under)[] ratios)
    {
        List<Result> group = results.FindAll(result => belongs(result.Workload));
        if (group.Count == 0) return;
        report.Row(
        [
            set, $"{group.Count} of {workloads.Count(belongs)}",
            .. ratios.Select(ratio => Ratios(group, ratio) is { } all ? Report.Ratio(Measure.GeometricMean(all)) : ""),
        ]);
    }

    /// <summary>Adds such a row for each unseen set.</summary>
    public void UnseenMeans(params (string Over, string Under)[] ratios)
    {
        foreach (string set in workloads.OfType<Unseen>().Select(workload => workload.Set).Distinct())
            Means($"The set {set}", workload => workload.Set == set, ratios);
    }

    /// <summary>Judges a speed-up, the rival's time over ours, if all the workloads of the set ran.</summary>
    /// <param name="least">What each must reach.</param>
    /// <param name="leastMean">What their geometric mean must reach.</param>
    public void Judge(string work, string target, Func<Workload, bool> belongs, string rival, string ours,
        double least = 0, double leastMean = 0)
    {
        List<Result> group = results.FindAll(result => belongs(result.Workload));
        if (group.Count == 0 || group.Count < workloads.Count(belongs)) return;
        if (!Catalog.HasWholeMainSuite && group.Exists(result => IsMain(result.Workload))) return;
        if (Ratios(group, (rival, ours)) is not { } speedUps)
        {
            report.Row(work, target, $"needs {ours} and {rival}", "skipped");
            return;
        }
        double mean = Measure.GeometricMean(speedUps), worst = speedUps.Min();
        string slowest = group[Array.IndexOf(speedUps, worst)].Workload.Name;
        report.Target(work, target, $"mean {Report.Ratio(mean)}; lowest {slowest} {Report.Ratio(worst)}",
            worst >= least && mean >= leastMean);
    }

    /// <summary>Null unless each result has both times.</summary>
    static double[]? Ratios(List<Result> group, (string Over, string Under) ratio)
    {
        double[] ratios = [.. group.Select(result => result.Ratio(ratio.Over, ratio.Under)).OfType<double>()];
        return ratios.Length == group.Count ? ratios : null;
    }
}

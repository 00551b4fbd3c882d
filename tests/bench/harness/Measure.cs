using System.Diagnostics;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Clocks. Every time is in milliseconds.</summary>
public static class Measure
{
    public static int Rounds { get; set; } = 11;

    /// <summary>The contenders take turns, so that a change in the machine's load falls on all alike.</summary>
    /// <param name="budget">A contender whose turns have taken this long gets no more.</param>
    public static double[] Medians<T>(IReadOnlyList<T> contenders, Func<T, double> time, int? rounds = null,
        double budget = double.PositiveInfinity)
    {
        List<double>[] times = [.. contenders.Select(_ => new List<double>())];
        double[] spent = new double[contenders.Count];
        for (int round = 0; round < (rounds ?? Rounds); round++)
        {
            // Whoever goes later finds the caches warmer, so the order is reversed in every other round.
            for (int turn = 0; turn < contenders.Count; turn++)
            {
                int i = round % 2 == 0 ? turn : contenders.Count - 1 - turn;
                if (spent[i] < budget) spent[i] += OnHost(() => times[i].Add(time(contenders[i])));
            }
        }
        return Array.ConvertAll(times, Median);
    }

    /// <summary>Repeats the work for at least this long, and gives the median of its times.</summary>
    /// <param name="prepare">Comes before each run, and is not timed.</param>
    public static double Repeat(double milliseconds, Action work, Action? prepare = null)
    {
        List<double> times = [];
        for (; milliseconds > 0; milliseconds -= times[^1])
        {
            prepare?.Invoke();
            times.Add(OnHost(work));
        }
        return Median(times);
    }

    /// <summary>Repeats the work until .NET has had time to compile it with full optimisation.</summary>
    public static void WarmUp(Action work, Action? prepare = null) => Repeat(400, work, prepare);

    public static double OnHost(Action work)
    {
        long start = Stopwatch.GetTimestamp();
        work();
        return Stopwatch.GetElapsedTime(start).TotalMilliseconds;
    }

    public static double OnDevice(cudaStream_t stream, Action launch)
    {
        Require(cuda.EventCreate(out cudaEvent_t start));
        Require(cuda.EventCreate(out cudaEvent_t stop));
        Require(cuda.EventRecord(start, stream));
        launch();
        Require(cuda.EventRecord(stop, stream));
        Require(cuda.EventSynchronize(stop));
        Require(cuda.EventElapsedTime(out float milliseconds, start, stop));
        Require(cuda.EventDestroy(start));
        Require(cuda.EventDestroy(stop));
        return milliseconds;
    }

    public static double GeometricMean(IEnumerable<double> values) => Math.Exp(values.Average(Math.Log));

    public static void Require(cudaError_t status)
    {
        if (status != cudaError_t.cudaSuccess) throw new InvalidOperationException(cuda.GetErrorString(status));
    }

    static double Median(List<double> times) => times.Order().ElementAt((times.Count - 1) / 2);
}

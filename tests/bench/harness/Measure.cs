using System.Diagnostics;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Clocks. Every time is in milliseconds.</summary>
public static class Measure
{
    public static int Rounds { get; set; } = 11;

    /// <summary>The contenders take turns, so that a change in the machine's load falls on all alike.</summary>
    public static double[] Medians<T>(IReadOnlyList<T> contenders, Func<T, double> time, int? rounds = null)
    {
        List<double>[] times = [.. contenders.Select(_ => new List<double>())];
        for (int round = 0; round < (rounds ?? Rounds); round++)
        {
            // Whoever goes later finds the caches warmer, so the order is reversed in every other round.
            for (int turn = 0; turn < contenders.Count; turn++)
            {
                int i = round % 2 == 0 ? turn : contenders.Count - 1 - turn;
                times[i].Add(time(contenders[i]));
            }
        }
        return Array.ConvertAll(times, Median);
    }

    /// <summary>Repeats the work for at least this long, and gives the median of its times.</summary>
    public static double Repeat(double milliseconds, Action work)
    {
        List<double> times = [];
        for (; milliseconds > 0; milliseconds -= times[^1]) times.Add(OnHost(work));
        return Median(times);
    }

    /// <summary>Repeats the work until .NET has had time to compile it with full optimisation.</summary>
    public static void WarmUp(Action work) => Repeat(400, work);

    public static double OnHost(Action work)
    {
        long start = Stopwatch.GetTimestamp();
        work();
        return Stopwatch.GetElapsedTime(start).TotalMilliseconds;
    }

    /// <summary>The time of one of several launches that are queued without waiting.</summary>
    public static double OnDevice(cudaStream_t stream, int launches, Action launch)
    {
        Require(cuda.EventCreate(out cudaEvent_t start));
        Require(cuda.EventCreate(out cudaEvent_t stop));
        // Keeps the GPU busy while the first timed launch is on its way, which matters to short kernels.
        if (launches > 1) launch();
        Require(cuda.EventRecord(start, stream));
        for (int i = 0; i < launches; i++) launch();
        Require(cuda.EventRecord(stop, stream));
        Require(cuda.EventSynchronize(stop));
        Require(cuda.EventElapsedTime(out float milliseconds, start, stop));
        Require(cuda.EventDestroy(start));
        Require(cuda.EventDestroy(stop));
        return milliseconds / launches;
    }

    /// <summary>How many runs of this length it takes to drown the clock's own cost.</summary>
    public static int RunsPerRound(double milliseconds) => (int)Math.Clamp(2 / milliseconds, 1, 20);

    public static double GeometricMean(IEnumerable<double> values) => Math.Exp(values.Average(Math.Log));

    public static void Require(cudaError_t status)
    {
        if (status != cudaError_t.cudaSuccess) throw new InvalidOperationException(cuda.GetErrorString(status));
    }

    static double Median(List<double> times) => times.Order().ElementAt(times.Count / 2);
}

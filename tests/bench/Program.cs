using System.Diagnostics;
using Hybridizer.Runtime.CUDAImports;

/// <summary>A C# kernel beside hand-written CUDA. Every subclass is run.</summary>
public abstract class Benchmark
{
    /// <summary>Prints its figures, and throws on a wrong result.</summary>
    public abstract void Run(HybRunner runner);
}

/// <summary>Usage: benchmarks [NAME...]</summary>
public static class Program
{
    const int Skipped = 77;

    public static int Main(string[] names)
    {
        Type[] all = [.. typeof(Benchmark).Assembly.GetTypes().Where(type => type.IsSubclassOf(typeof(Benchmark)))];
        if (names.Except(all.Select(type => type.Name)).Any())
        {
            Console.Error.WriteLine($"The benchmarks are: {string.Join(", ", all.Select(type => type.Name))}");
            return 2;
        }
        if (!cuda.IsCudaAvailable())
        {
            Console.WriteLine("skipped: there is no GPU, or HYBRIDIZER_FLAVOR names another flavor");
            return Skipped;
        }
        cuda.ERROR_CHECK(cuda.GetDeviceProperties(out cudaDeviceProp gpu, 0));
        Console.WriteLine($"{new string(gpu.name).TrimEnd('\0')}, {Environment.ProcessorCount} host cores; " +
                          $"medians of {Measure.Rounds} rounds");
        foreach (Type type in all.Where(type => names.Length == 0 || names.Contains(type.Name)).OrderBy(type => type.Name))
            ((Benchmark)Activator.CreateInstance(type)!).Run(HybRunner.Cuda());
        return 0;
    }
}

public static class Measure
{
    public const int Rounds = 15;
    const int WarmUpRounds = 2;

    /// <summary>How often <see cref="Medians"/> calls each contender.</summary>
    public const int Calls = WarmUpRounds + Rounds;

    /// <summary>The contenders take turns, so that a change in the machine's load falls on all alike.</summary>
    public static double[] Medians(params Func<double>[] contenders)
    {
        double[][] rounds = new double[Calls][];
        for (int round = 0; round < Calls; round++) rounds[round] = Array.ConvertAll(contenders, measure => measure());
        return [.. contenders.Select((_, i) => rounds.Skip(WarmUpRounds).Select(round => round[i]).Order().ElementAt(Rounds / 2))];
    }

    public static double HostMilliseconds(Action work)
    {
        long start = Stopwatch.GetTimestamp();
        work();
        return Stopwatch.GetElapsedTime(start).TotalMilliseconds;
    }

    /// <summary>Per launch, of <paramref name="launches"/> that are queued without waiting.</summary>
    public static double DeviceMilliseconds(cudaStream_t stream, int launches, Action launch)
    {
        cuda.ERROR_CHECK(cuda.EventCreate(out cudaEvent_t start));
        cuda.ERROR_CHECK(cuda.EventCreate(out cudaEvent_t stop));
        cuda.ERROR_CHECK(cuda.EventRecord(start, stream));
        for (int i = 0; i < launches; i++) launch();
        cuda.ERROR_CHECK(cuda.EventRecord(stop, stream));
        cuda.ERROR_CHECK(cuda.EventSynchronize(stop));
        cuda.ERROR_CHECK(cuda.EventElapsedTime(out float milliseconds, start, stop));
        cuda.ERROR_CHECK(cuda.EventDestroy(start));
        cuda.ERROR_CHECK(cuda.EventDestroy(stop));
        return milliseconds / launches;
    }

    public static void Print(string contender, double milliseconds, double baseline) =>
        Console.WriteLine($"  {contender,-36} {milliseconds,9:F4} ms {baseline / milliseconds,7:F2}x");
}

using System.Reflection;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Holds the launches of one loop nest against its twin in .NET.</summary>
sealed class NestComparison(MethodInfo kernel, MethodInfo twin, HybRunner runner) : Comparison
{
    readonly Delegate launch = Bind(runner, kernel);

    public override string? Run()
    {
        var random = new Random(NestAttribute.Of(twin)!.Seed);
        Twist AtTimes(Twist twist, int chance) => random.Next(100) < chance ? twist : Twist.None;
        (Scale Scale, Twist Twist)[] trials =
        [
            (Scale.Tiny, Twist.None),
            (Scale.Tiny, Twist.Overlaps | AtTimes(Twist.Damage, 30)),
            (Scale.NearTiles, Twist.None),
            (Scale.NearTiles, Twist.Overlaps | AtTimes(Twist.Ties, 50)),
            (Scale.NearTiles, Twist.Damage),
            (Scale.Rows, AtTimes(Twist.Ties, 50)),
            (Scale.Rows, AtTimes(Twist.Overlaps, 50) | AtTimes(Twist.Damage, 40)),
            (Scale.Large, AtTimes(Twist.Ties, 15) | AtTimes(Twist.Overlaps, 15) | AtTimes(Twist.Damage, 4)),
            (Scale.NearTiles, Twist.Ties),
            (Scale.NearTiles, Twist.Damage),
        ];
        for (int number = 0; number < trials.Length; number++)
        {
            // With few threads, each has many iterations, and one that faults leaves some undone.
            if (number == trials.Length - 2) runner.SetDistrib(random.Next(1, 4), random.Next(4) == 0 ? 13 : 64);
            var trial = new NestTrial(twin, random, trials[number].Scale, trials[number].Twist);
            if (Compare(trial) is { } difference) return $"{difference}; in launch {number}, with {trial}";
        }
        return null;
    }

    string? Compare(NestTrial trial)
    {
        Array[] initial = trial.Save();
        (Array[] State, Exception[] Thrown) RunTwin((int, Func<int, bool>)? only)
        {
            Iterations.Reset(only);
            Exception[] thrown = Thrown(() => twin.Invoke(null, trial.Arguments));
            Array[] state = trial.Save();
            trial.Restore(initial);
            return (state, thrown);
        }

        Exception[] thrown = Thrown(() => launch.DynamicInvoke(trial.Arguments));
        Array[] got = trial.Save();
        trial.Restore(initial);
        (Array[] want, Exception[] allowed) = RunTwin(null);
        if (CompareFaults(allowed, thrown) is { } otherFault) return otherFault;
        string? difference = FirstDifference(trial, want, got, (_, _) => true);
        if (difference is null || thrown.Length == 0) return difference;

        // After a fault, each iteration of the last loop has not started, or has run to its end or its own fault.
        ((int loop, int count), HashSet<int> undetermined) = (Iterations.Last, Iterations.Undetermined);
        Array[] before = RunTwin((loop, _ => false)).State;
        int[][] writers = Writers(trial, before, count, runs => RunTwin((loop, runs)).State);
        HashSet<int> visible = [.. writers.SelectMany(each => each).Where(writer => writer >= 0)];
        HashSet<int> started = [.. trial.Stores.SelectMany((store, index) =>
            store.Differences(before[index], got[index]).Select(element => writers[index][element]))];
        (want, allowed) = RunTwin((loop, iteration => started.Contains(iteration) || !visible.Contains(iteration)));
        if (undetermined.Count == 0 && !Array.Exists(allowed, error => error.GetType() == thrown[0].GetType()))
            return $"no iteration that throws {thrown[0].GetType().Name} has made its stores";
        // An iteration without a store of its own may have added to the totals or not.
        bool knowsTotals = visible.Count == count && undetermined.Count == 0;
        difference = FirstDifference(trial, want, got, (index, element) => trial.Stores[index].IsShared
            ? knowsTotals
            : writers[index][element] < 0 ? undetermined.Count == 0 : !undetermined.Contains(writers[index][element]));
        return difference is null ? null : $"after a fault, {difference}";
    }

    // The iteration that changes each element, or -1. Each run of half the iterations tells one bit of its number, so
    // the kernel needs no marks, which would be stores that the passes have to respect.
    static int[][] Writers(NestTrial trial, Array[] before, int count, Func<Func<int, bool>, Array[]> run)
    {
        int[][] writers = [.. before.Select(elements => Enumerable.Repeat(-1, elements.Length).ToArray())];
        for (int bit = 1; bit <= count; bit *= 2)
        {
            Array[] state = run(iteration => (iteration + 1 & bit) != 0);
            for (int index = 0; index < state.Length; index++)
            {
                if (trial.Stores[index].IsShared) continue;
                foreach (int element in trial.Stores[index].Differences(before[index], state[index]))
                    writers[index][element] += bit;
            }
        }
        return writers;
    }

    static string? FirstDifference(NestTrial trial, Array[] want, Array[] got, Func<int, int, bool> matters) =>
        trial.Stores.SelectMany((store, index) => store.Differences(want[index], got[index])
            .Where(at => matters(index, at))
            .Select(at => $"{store.Name}[{at}]: want {want[index].GetValue(at)}, got {got[index].GetValue(at)}"))
        .FirstOrDefault();
}

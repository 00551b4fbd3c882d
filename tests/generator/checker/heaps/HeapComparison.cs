using Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Checks one heap program. Each trial builds its heap twice, launches the kernel on one, replays those launches in
/// .NET on the other, and compares the two.
/// </summary>
sealed class HeapComparison(Type program, HybRunner runner) : Comparison
{
    // A GPU's thread is slow, and a kernel that runs alone may take ever longer over a collection that it grows.
    const int MaxSerialIterations = 600, MaxLoneIterations = 24;
    const int SpareElements = 8, ConcurrentRounds = 3;

    readonly Traits traits = ((HeapProgram)Activator.CreateInstance(program)!).Traits;
    Random random = null!;
    Heap want = null!, got = null!;
    Isomorphism isomorphism = null!;
    Delegate kernel = null!;
    int size;

    public override string? Run()
    {
        random = new Random(traits.Seed);
        Func<string?>[] ways = traits.IsAlone ? [InSequence, Kept] : [InSequence, Kept, Concurrently];
        string? difference = Try(InSequence, 1 + random.Next(4));
        foreach (Func<string?> way in ways) difference ??= Try(way, 5 + random.Next(traits.HasOnlyArrays ? 3000 : 70));
        if (random.Next(traits.HasOnlyArrays ? 3 : 8) > 0) return difference;
        return difference ?? Try(ways[random.Next(ways.Length)],
            traits.HasOnlyArrays ? random.Next(200_000, 2_500_000) : random.Next(2000, 10_000));
    }

    string? Try(Func<string?> way, int length)
    {
        // Without spare elements a loop can overwrite a whole array, or run past its end.
        int spare = way == InSequence && random.Next(2) == 0 ? 0 : SpareElements;
        (size, int seed) = (length, random.Next());
        (want, got) = (new Heap(program, new(seed, size, spare)), new Heap(program, new(seed, size, spare)));
        isomorphism = new Isomorphism(want, got);
        if (isomorphism.Compare() is { } unequal)
            throw new InvalidOperationException($"The heaps start unequal: {unequal}");
        runner.SetDistrib(1 + random.Next(3) + size / 10_000, random.Next(4) == 0 ? 13 : 64);
        string? difference = null;
        Exception[] errors = Thrown(() =>
        {
            kernel = runner.Bind(got.Program.Kernel);
            difference = way() ?? UseOnHost();
        });
        difference ??= errors is [var error, ..] ? $"{error.GetType().Name} ({error.Message})" : null;
        return difference is null ? null : $"{difference}; {way.Method.Name}, with {size} + {spare} elements";
    }

    string? InSequence() => LaunchOnce() ?? isomorphism.Compare() ?? LaunchOnce() ?? isomorphism.Compare();

    string? Kept()
    {
        if (KeepableRoots() is not [_, ..] roots) return InSequence();
        using (ResidentGraph kept = runner.KeepResident(roots[random.Next(2) == 0 ? ^1 : random.Next(roots.Length)]))
        {
            if ((LaunchOnce() ?? LaunchOnce()) is { } early) return early;

            // The host's writes to what no kernel wrote must outlast a refresh.
            if (!traits.IsAlone) WriteAsHost();
            kept.RefreshHost();
            if (isomorphism.Compare() is { } refreshed) return $"{refreshed}, after RefreshHost";
            WriteAsHost();
            if (UseOnHost() is { } used) return used;
            kept.RefreshDevice();
            if (LaunchOnce() is { } late) return late;
        }
        return isomorphism.Compare();
    }

    // KeepResident refuses a type that no kernel has, such as an array of objects that is only passed as a span.
    object[] KeepableRoots()
    {
        if (got.Program.Kernel.Target is { } self) return [self];
        Type[] passed = Array.ConvertAll(got.Program.Kernel.Method.GetParameters(), each => each.ParameterType);
        return [.. Isomorphism.FieldsOf(program)
            .Where(field =>
                passed.Contains(field.FieldType) || field.FieldType.GetElementType()?.IsPrimitive == true)
            .Select(field => field.GetValue(got.Program)).OfType<object>()
            .Where(root => root is not (ValueType or string or Delegate))];
    }

    string? Concurrently()
    {
        int parts = traits.StartsAtZero ? 1 : 2 + random.Next(Marks.Parts - 1), hostWrites = 0;
        Launch[][] rounds = [.. Enumerable.Range(0, parts).Select(part =>
            Enumerable.Range(0, ConcurrentRounds).Select(_ => NewLaunch(part, parts)).ToArray())];
        got.Use(_ =>
        {
            using var start = new Barrier(parts);
            Thread[] threads = Array.ConvertAll(rounds, launches => new Thread(() => Array.ForEach(launches, launch =>
            {
                start.SignalAndWait();
                Start(launch);
            })));
            foreach (Thread thread in threads) thread.Start();
            for (; Array.Exists(threads, thread => thread.IsAlive); hostWrites++)
            {
                got.Builder.WriteAsHost(1);

                // Collections grow rarer, or they would starve a long launch.
                if (int.IsPow2(hostWrites)) GC.Collect(1, GCCollectionMode.Forced, blocking: true, compacting: true);
                Thread.Yield();
            }
        });
        want.Builder.WriteAsHost(hostWrites);
        return rounds.SelectMany(launches => launches).Select(Repeat).OfType<string>().FirstOrDefault()
            ?? isomorphism.Compare();
    }

    // What came back must also work: .NET searches and grows its collections, and calls its methods and delegates.
    string? UseOnHost()
    {
        Launch launch = NewLaunch(0, 1) with { Trap = -1 };
        Replay.Started = null;
        got.Use(heap => launch.Thrown = Thrown(() => heap.Call(heap.Twin, launch)));
        int[] trace = new int[size];
        want.Use(heap => Thrown(() => heap.Call(heap.Twin, launch with { Trace = trace })));
        return (CompareTraces(trace, launch.Trace) ?? isomorphism.Compare()) is { } difference
            ? $"{difference}, after .NET used the heap"
            : null;
    }

    void WriteAsHost()
    {
        want.Builder.WriteAsHost(1);
        got.Builder.WriteAsHost(1);
    }

    Launch NewLaunch(int part, int parts)
    {
        (int from, int to, int stride) = traits.Interleaves
            ? (part, size, parts)
            : (size * part / parts, size * (part + 1) / parts, 1);
        if (parts == 1 && !traits.StartsAtZero && random.Next(4) == 0) from = random.Next(to);
        if (parts == 1 && random.Next(4) == 0) to = random.Next(from, to) + 1;
        if (traits.IsSerial) to = Math.Min(to, from + (traits.IsAlone ? MaxLoneIterations : MaxSerialIterations));
        return new Launch(size, from, to, stride, part, Trap: random.Next(2) == 0 ? random.Next(from, to) : -1);
    }

    string? LaunchOnce()
    {
        Launch launch = NewLaunch(0, 1);
        got.Use(_ => Start(launch));
        return Repeat(launch);
    }

    void Start(Launch launch) => launch.Thrown = Thrown(() => got.Program.Call(kernel, launch));

    /// <summary>Does in .NET what a launch did.</summary>
    string? Repeat(Launch launch)
    {
        Launch twin = launch with { Trace = new int[size] };
        Replay.Started = launch.Thrown.Length > 0 ? launch.Trace : null;
        want.Use(heap => twin.Thrown = Thrown(() => heap.Call(heap.Twin, twin)));
        return (CompareFaults(twin.Thrown, launch.Thrown) ?? CompareTraces(twin.Trace, launch.Trace)) is { } difference
            ? $"{difference}, in the launch of {launch.From}..{launch.To} with trap {launch.Trap}"
            : null;
    }

    static string? CompareTraces(int[] want, int[] got) =>
        want.AsSpan().CommonPrefixLength(got) is var index && index < want.Length
            ? $"trace[{index}]: want {want[index]}, got {got[index]}"
            : null;
}

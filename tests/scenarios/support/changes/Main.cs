// Usage: app [--bound] [DELTA...]. Applies Hot Reload's deltas, then holds each launch against a direct call, and
// prints those that are stale. With --bound, all are bound, recorded and run once before the edits.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Metadata;
using Hybridizer.Runtime.CUDAImports;

static class Program
{
    delegate void ByReference(int[] a, ref long x);

    const BindingFlags AnyStatic = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

    static readonly Lazy<HybRunner> Runner = new(() => HybRunner.OMP());
    static readonly List<(string Name, Action<int[]> Direct, Action<int[]> Launch)> Launches = [];

    static int Main(string[] args)
    {
        ListLaunches();
        if (args is ["--bound", ..] && Compare().Count > 0) throw new Exception("stale before any edit");
        foreach (string delta in args.Where(argument => argument != "--bound")) Apply(delta);
        MethodInfo added = typeof(Kernels).GetMethod("Added");
        if (added is not null) Add("Added", added.CreateDelegate<Action<int[]>>());
        Console.WriteLine($"stale: [{string.Join(' ', Compare())}]");
        return 0;
    }

    static void Add(string name, Action<int[]> kernel) => Add(name, kernel, (run, a) => run(a));

    static void Add<T>(string name, T kernel, Action<T, int[]> call) where T : Delegate
    {
        T bound = null;
        Launches.Add((name, a => call(kernel, a), a => call(bound ??= Runner.Value.Bind(kernel), a)));
    }

    static void ListLaunches()
    {
        long number = 0;
        Add("Add", Kernels.Add);
        Add("Multiply", Kernels.Multiply);
        Add("Idle", Kernels.Idle);
        Add("Helped", Kernels.Helped);
        Add("Looked", Kernels.Looked);
        Add("Made", Kernels.Made);
        Add("Stepped", Kernels.Stepped);
        Add("Shifted", Kernels.Shifted);
        Add("Branched", Kernels.Branched);
        Add("Explicit", ((IRule)new Rule()).Apply);
        Add<Action<int[], long>>("ByValue", Kernels.Over, (run, a) => run(a, 0));
        Add<ByReference>("ByReference", Kernels.Over, (run, a) => run(a, ref number));
        Add("Generic", Kernels.Over<byte>, (run, a) => run(a, new byte[1, 1]));
        Add("OfT", PutOf<int>(), (run, a) => run(a, 0));
        Add<Action<int[], int>>("OfInt", Box<int>.Put, (run, a) => run(a, 0));
        Add("Measured", Kernels.Measured, (run, a) => run(a, Kernels.AnyShape()));
        Add("Mapped", Kernels.Mapped, (run, a) => run(a, Kernels.Map()));
        Add("Negated", Kernels.Mapped, (run, a) => run(a, x => -x));
        Add("Summed", Kernels.Summed);
        Add("Doubled", Kernels.Doubled);
        Add("Paired", Kernels.Paired, (run, a) => run(a, new Pair { Second = 7 }));
        Add("Counted", Kernels.Counted, (run, a) => run(a, new SlowCounter()));
        Add("Listed", Kernels.Listed, (run, a) => run(a, [4, 5]));

        dynamic proxy = null;
        Launches.Add(("Dynamic", Kernels.Add, a => (proxy ??= Runner.Value.Wrap(typeof(Kernels))).Add(a)));
        Launches.Add(("Primitive", a => a[0] = Kernels.Fold(null, a), a => a[0] = Kernels.Fold(Runner.Value, a)));
        Launches.Add(("First", a => a[0] = Kernels.Pick(null, a, true), a => a[0] = Kernels.Pick(Runner.Value, a, true)));
        Launches.Add(("Second", a => a[0] = Kernels.Pick(null, a, false), a => a[0] = Kernels.Pick(Runner.Value, a, false)));
        ListKept();
        ListRecording();
    }

    static Action<int[], T> PutOf<T>() => Box<T>.Put;

    static void ListKept()
    {
        var holder = new Holder();
        HybRunner keeper = null;
        ResidentGraph kept = null;
        Launches.Add(("Kept", a => Kernels.Held(a, holder), a =>
        {
            keeper ??= HybRunner.OMP();
            kept ??= keeper.KeepResident(holder);
            keeper.Bind(Kernels.Held)(a, holder);
        }
        ));
    }

    static void ListRecording()
    {
        var resident = new IntResidentArray(1);
        HybRecording recording = null;
        Action<int[]> Through(Action run) => a =>
        {
            resident[0] = a[0];
            run();
            a[0] = resident[0];
        };
        HybRecording Record() => Runner.Value.Record(() => Runner.Value.Bind(Kernels.Resident)(resident));
        Launches.Add(("Recorded", Through(() => Kernels.Resident(resident)),
            Through(() => (recording ??= Record()).Replay())));
    }

    static List<string> Compare()
    {
        var stale = new List<string>();
        foreach (var (name, direct, launch) in Launches)
        {
            int[] want = [10, 20], got = [10, 20];
            try
            {
                launch(got);
            }
            catch (ApplicationException error) when (error.Message.Contains("stale"))
            {
                Console.WriteLine(error.Message);
                stale.Add(name);
                continue;
            }
            direct(want);
            if (!want.SequenceEqual(got)) throw new Exception($"{name} gives {want[0]}, and its launch {got[0]}");
        }
        return stale;
    }

    // The steps of dotnet watch, which itself needs the ASP.NET runtime.
    static void Apply(string delta)
    {
        Assembly edited = Assembly.Load(File.ReadAllText($"{delta}.name"));
        MetadataUpdater.ApplyUpdate(edited, File.ReadAllBytes($"{delta}.metadata"),
            File.ReadAllBytes($"{delta}.il"), []);
        var handlers = AppDomain.CurrentDomain.GetAssemblies()
            .SelectMany(assembly => assembly.GetCustomAttributes<MetadataUpdateHandlerAttribute>()).ToList();
        foreach (string step in new[] { "ClearCache", "UpdateApplication" })
        {
            foreach (var handler in handlers)
                handler.HandlerType.GetMethod(step, AnyStatic, [typeof(Type[])])?.Invoke(null, [null]);
        }
    }
}

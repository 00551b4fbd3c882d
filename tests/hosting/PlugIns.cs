using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;
using Hybridizer.Runtime.CUDAImports;

// Usage: plugins FIRST SECOND [--load-from]
// The folders hold the two builds of Effect.cs. With the option, this program has no copy of Hybridizer.
static class PlugIns
{
    const string Library = "Hybridizer.Runtime.CUDAImports";

    sealed class Context(string folder, bool sharesLibrary, bool readsBytes) : AssemblyLoadContext(isCollectible: true)
    {
        readonly AssemblyDependencyResolver resolver = new(Path.GetFullPath($"{folder}/effect.dll"));

        internal Assembly Effect => LoadFromAssemblyName(new("effect"));

        protected override Assembly Load(AssemblyName name) =>
            (sharesLibrary && name.Name == Library) || resolver.ResolveAssemblyToPath(name) is not { } path ? null
            : readsBytes ? LoadFromStream(new MemoryStream(File.ReadAllBytes(path)))
            : LoadFromAssemblyPath(path);
    }

    static void Main(string[] arguments)
    {
        string first = arguments[0], second = arguments[1];
        if (arguments is [_, _, "--load-from"])
        {
            Expect(1, Call(Assembly.LoadFrom($"{first}/effect.dll"), "Run"), "LoadFrom");
            return;
        }
        foreach (bool sharesLibrary in new[] { false, true })
        {
            foreach (bool readsBytes in new[] { false, true }) Reload(first, second, sharesLibrary, readsBytes);
        }
        ExpectUnloaded(Host.LaunchOnOwnRunner(first), "a plug-in that the host's runner has launched");
        RunSideBySide(first, second);
        Console.WriteLine("passed");
    }

    static void Reload(string first, string second, bool sharesLibrary, bool readsBytes)
    {
        string what = $"{(sharesLibrary ? "shared" : "own")} library, from {(readsBytes ? "bytes" : "a file")}";
        string live = Directory.CreateDirectory("live").FullName;
        long? objects = null;
        foreach (int version in new[] { 1, 2, 1 })
        {
            // In place, which neither system allows for a library that is still loaded.
            foreach (string file in Directory.GetFiles(version == 1 ? first : second))
                File.Copy(file, Path.Join(live, Path.GetFileName(file)), overwrite: true);
            ExpectUnloaded(Use(live, sharesLibrary, readsBytes, version, what), what);
            Expect(objects ??= DriverObjects(), DriverObjects(), $"the driver's objects after {what}");
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference Use(string folder, bool sharesLibrary, bool readsBytes, int version, string what)
    {
        var context = new Context(folder, sharesLibrary, readsBytes);
        Expect(version, Call(context.Effect, "Run"), what);
        context.Unload();
        return new(context, trackResurrection: true);
    }

    // These stay loaded, since .NET's binder for `dynamic` keeps what it has seen.
    static void RunSideBySide(string first, string second)
    {
        foreach (bool sharesLibrary in new[] { false, true })
        {
            Context[] contexts = [new(first, sharesLibrary, false), new(second, sharesLibrary, false)];
            Assembly[] both = [contexts[0].Effect, contexts[1].Effect];
            foreach (string method in new[] { "Run", "RunDynamically" })
            {
                for (int version = 2; version > 0; version--) Expect(version, Call(both[version - 1], method), method);
            }
            GC.KeepAlive(contexts);
        }
        AppContext.SetData("Hybridizer.SatelliteFolders",
            $"{Path.GetFullPath(first)}{Path.PathSeparator}{Path.GetFullPath(second)}");
        Expect(2, Call(Assembly.Load(File.ReadAllBytes($"{second}/effect.dll")), "Run"), "Assembly.Load");
    }

    static class Host
    {
        static readonly HybRunner Runner = HybRunner.OMP();
        static readonly IntResidentArray Values = new(5);

        [EntryPoint]
        static void Look(object value, int[] isThere) => isThere[0] = value is null ? 0 : 1;

        [MethodImpl(MethodImplOptions.NoInlining)]
        internal static WeakReference LaunchOnOwnRunner(string folder)
        {
            var context = new Context(folder, sharesLibrary: true, readsBytes: false);
            int[] filled = [0], isThere = [0];
            Runner.Bind(context.Effect.GetType("Effect").GetMethod("Fill").CreateDelegate<Action<int[]>>())(filled);
            Runner.Bind(Look)(Call(context.Effect, "NewGain"), isThere);
            Expect((1, 1, 5), (filled[0], isThere[0], (int)Call(context.Effect, "SumOn", Runner, Values)),
                "the host's runner");
            context.Unload();
            return new(context, trackResurrection: true);
        }
    }

    static object Call(Assembly effect, string method, params object[] arguments) =>
        effect.GetType("Effect").GetMethod(method).Invoke(null, BindingFlags.DoNotWrapExceptions, null, arguments, null);

    static void ExpectUnloaded(WeakReference context, string what)
    {
        for (int round = 0; round < 20 && context.IsAlive; round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        Expect(false, context.IsAlive, $"{what} is still loaded");
        if (OperatingSystem.IsLinux())
            Expect(false, File.ReadAllText("/proc/self/maps").Contains("memfd:effect_"), $"the satellite of {what} is mapped");
    }

    // On the driver's double: CudaDoubleCounts.objects.
    static long DriverObjects() => NativeLibrary.TryLoad("libcuda.so.1", out nint driver)
        && NativeLibrary.TryGetExport(driver, "cuda_double_counts", out nint counts)
            ? Marshal.ReadInt64(counts, 9 * sizeof(long))
            : 0;

    static void Expect(object expected, object found, string what)
    {
        if (!expected.Equals(found)) throw new InvalidOperationException($"{what}: {found}, not {expected}");
    }
}

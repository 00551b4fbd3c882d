using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// KeepResident undoes no write: not the host's, not another runner's, and not a kernel's when the graph is dropped.
public class KeptGraphWrites : Case
{
    public sealed class Scene
    {
        public int[] X = new int[3], Log = new int[2];
        public (int Frames, int Notes) Counts;
        public Scene Next;
    }

    [EntryPoint]
    static void Step(Scene scene)
    {
        scene.X[0] += 1 + scene.Log[1];
        scene.Counts.Frames++;
    }

    [EntryPoint]
    static void Raise(ref int value) => value += 100;

    [EntryPoint]
    static void Append(Scene scene, Scene next) => scene.Next = next;

    public override void Check(HybRunner runner)
    {
        MergesWithTheHost(runner);
        ServesOtherLaunches(runner);
        ReportsConflicts(runner);
        IsCollected(runner);
        RefreshesDuringLaunches(runner);
    }

    static void MergesWithTheHost(HybRunner runner)
    {
        var scene = new Scene();
        using (ResidentGraph kept = runner.KeepResident(scene))
        {
            runner.Bind(Step)(scene);
            (scene.X[1], scene.Log[0], scene.Counts.Notes) = (7, 8, 9);
            kept.RefreshHost();
            runner.Bind(Step)(scene);
            scene.Log[1] = 10;
            kept.RefreshDevice();
            runner.Bind(Step)(scene);
        }
        Expect.Same([13, 7, 0, 8, 10, 3, 9], [.. scene.X, .. scene.Log, scene.Counts.Frames, scene.Counts.Notes],
            "merged");
    }

    static void ServesOtherLaunches(HybRunner runner)
    {
        Scene scene = new(), next = new();
        HybRunner other = HybRunner.AutoCPU();
        using (runner.KeepResident(scene))
        {
            runner.Bind(Step)(scene);
            other.Bind(Step)(scene);
            Expect.Same(2, scene.X[0], "another runner's launch");
            runner.Bind(Step)(scene);
            other.Bind(Raise)(ref scene.X[0]);
            runner.Bind(Step)(scene);
            runner.Bind(Raise)(ref scene.Counts.Frames);
            runner.Bind(Append)(scene, next);
            runner.Bind(Step)(scene);
            runner.Bind(Step)(next);
        }
        Expect.Same((105, 105, 1), (scene.X[0], scene.Counts.Frames, next.X[0]), "after all launches");
        Expect.True(scene.Next == next, "a reference to an object from outside");
    }

    static void ReportsConflicts(HybRunner runner)
    {
        var scene = new Scene();
        ResidentGraph kept = runner.KeepResident(scene);
        runner.Bind(Step)(scene);
        scene.X[0] = 50;
        Expect.Throws<InvalidOperationException>(kept.Dispose, "element 0 of a System.Int32[]");
        Expect.Same((50, 1), (scene.X[0], scene.Counts.Frames), "after the conflict");
        scene.X[0] = 0;
        kept.RefreshHost();
        Expect.Same(1, scene.X[0], "the kernel's value");
        kept.Dispose();

        using (kept = runner.KeepResident(scene))
        {
            runner.Bind(Step)(scene);
            scene.Counts.Frames++;
            Expect.Throws<InvalidOperationException>(kept.RefreshDevice, "a field of a KeptGraphWrites+Scene");
            scene.Counts.Frames = 20;
            kept.RefreshDevice();
            runner.Bind(Step)(scene);
        }
        Expect.Same((3, 21), (scene.X[0], scene.Counts.Frames), "the host's value");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference Drop(HybRunner runner, int[] survivor)
    {
        var scene = new Scene { X = survivor };
        runner.KeepResident(scene);
        runner.Bind(Step)(scene);
        return new WeakReference(scene);
    }

    static void IsCollected(HybRunner runner)
    {
        int[] survivor = [4];
        WeakReference scene = Drop(runner, survivor);
        for (int round = 0; round < 3; round++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        Expect.True(!scene.IsAlive, "a dropped graph is still alive");
        Expect.Same(5, survivor[0], "a write that was never refreshed");
    }

    static void RefreshesDuringLaunches(HybRunner runner)
    {
        const int Launches = 1000;
        var scene = new Scene();
        var step = runner.Bind(Step);
        ResidentGraph kept = runner.KeepResident(scene);
        Task launches = Task.Factory.StartNew(() =>
        {
            for (int launch = 0; launch < Launches; launch++) step(scene);
        }, TaskCreationOptions.LongRunning);
        for (int round = 0; !launches.IsCompleted; round++)
        {
            if (round % 3 == 0) kept.RefreshHost();
            else if (round % 3 == 1) kept.RefreshDevice();
            else
            {
                kept.Dispose();
                Thread.Yield();
                kept = runner.KeepResident(scene);
            }
        }
        launches.Wait();
        kept.Dispose();
        Expect.Same((Launches, Launches), (scene.X[0], scene.Counts.Frames), "launches among refreshes");
    }
}

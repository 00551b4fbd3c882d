using System;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Launches on different objects, or on different fields of one, do not take turns. Each kernel here waits for a sign
// that only the host gives, and only once the other has ended.
public unsafe class OverlappingLaunches : Case
{
    public sealed class Pair
    {
        public int Left, Right, Setting = 5;
    }

    [EntryPoint]
    static void SetLeft(Pair pair, int* signs, bool waits)
    {
        if (waits) Volatile.Write(ref signs[0], 1);
        while (waits && Volatile.Read(ref signs[1]) == 0) continue;
        pair.Left += pair.Setting;
    }

    [EntryPoint]
    static void SetRight(Pair pair) => pair.Right += pair.Setting;

    static void Overlap(HybRunner runner, Pair pair, Action other, string what)
    {
        int* signs = stackalloc int[] { 0, 0 };
        nint address = (nint)signs;
        Task waiting = Task.Factory.StartNew(() => runner.Bind(SetLeft)(pair, (int*)address, true),
            TaskCreationOptions.LongRunning);
        while (Volatile.Read(ref signs[0]) == 0 && !waiting.IsCompleted) Thread.Yield();
        Task second = Task.Factory.StartNew(other, TaskCreationOptions.LongRunning);
        bool hasEnded = second.Wait(TimeSpan.FromSeconds(30));
        Volatile.Write(ref signs[1], 1);
        Task.WaitAll(waiting, second);
        Expect.True(hasEnded, $"a launch on {what} waited for its turn");
    }

    public override void Check(HybRunner runner)
    {
        // The waiting kernel is on the CPU, where it holds up no other flavor's.
        HybRunner waiter = HybRunner.AutoCPU();
        if (waiter.Flavor == "CUDA") throw new Mismatch("this case needs a CPU satellite");
        Pair pair = new(), other = new();
        Overlap(waiter, pair, () => runner.Bind(SetLeft)(other, null, false), "another object");
        Overlap(waiter, pair, () => runner.Bind(SetRight)(pair), "another field");
        Expect.Same((10, 5, 5), (pair.Left, pair.Right, other.Left));
    }
}

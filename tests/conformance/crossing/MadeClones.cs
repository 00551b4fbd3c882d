using System;
using System.Runtime.CompilerServices;
using System.Threading;
using Hybridizer.Runtime.CUDAImports;

// A clone has the fields that kernels never use, and a new object has its finalizer unless the kernel suppressed it.
public class MadeClones : Case
{
    public class Particle
    {
        public Action? OnlyForHost;
        public int Age;

        public Particle Older()
        {
            var clone = (Particle)MemberwiseClone();
            clone.Age++;
            return clone;
        }
    }

    public sealed class Named : Particle
    {
        public string Name = "unnamed";
        public decimal Weight;
    }

    public sealed class Handle(int weight) : IDisposable
    {
        public static int Finalized;

        ~Handle() => Interlocked.Add(ref Finalized, weight);

        public void Dispose() => GC.SuppressFinalize(this);
    }

    [EntryPoint]
    static void Copy(Particle[] particles)
    {
        particles[1] = particles[0].Older().Older();
        particles[2] = new Particle { Age = 7 }.Older();
    }

    [EntryPoint]
    static void Open(Handle[] handles)
    {
        (handles[0], handles[1]) = (new Handle(1), new Handle(10));
        handles[1].Dispose();
    }

    [EntryPoint]
    static void Close(Handle handle) => handle.Dispose();

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void OpenAndDrop(HybRunner runner)
    {
        var handles = new Handle[2];
        runner.Bind(Open)(handles);
        Array.Clear(handles);
    }

    public override void Check(HybRunner runner)
    {
        Action several = (Action)Console.Beep + Console.Clear;
        Particle[] particles = [new Named { OnlyForHost = several, Age = 1, Weight = 2.5m }, null!, null!];
        runner.Bind(Copy)(particles);
        Expect.True(particles[1] is Named { Age: 3, Weight: 2.5m } && particles[1].OnlyForHost == several, "the clone");
        Expect.True(particles[0].Age == 1 && particles[2] is { Age: 8, OnlyForHost: null }, "the others");

        using var hosts = new Handle(100);
        Expect.Throws<NotSupportedException>(() => runner.Bind(Close)(hosts));

        OpenAndDrop(runner);
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Expect.Same(1, Handle.Finalized, "finalizers");
    }
}

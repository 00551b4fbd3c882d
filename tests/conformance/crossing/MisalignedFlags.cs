using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using Hybridizer.Runtime.CUDAImports;

// One misaligned reference makes all references of its size doubtful. Their volatile accesses must stay volatile.
public class MisalignedFlags : Case
{
    [StructLayout(LayoutKind.Sequential, Pack = 1)]
    public struct Packed
    {
        public byte Tag;
        public int Flag;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Raise(ref int flag, int steps)
    {
        flag++;
        return steps > 1 ? Raise(ref flag, steps - 1) + 1 : 1;
    }

    [EntryPoint]
    static void RaiseAll(Packed[] items, int steps)
    {
        for (int i = 0; i < items.Length; i++) items[i].Tag = (byte)Raise(ref items[i].Flag, steps);
    }

    [EntryPoint]
    static void Await(ref int flag)
    {
        while (Volatile.Read(ref flag) == 0) continue;
    }

    public override void Check(HybRunner runner)
    {
        var items = new Packed[4];
        runner.Bind(RaiseAll)(items, 30);
        foreach (Packed item in items) Expect.True(item is { Tag: 30, Flag: 30 }, "a packed flag");

        int[] flags = new int[1];
        using var timer = new Timer(_ => Volatile.Write(ref flags[0], 1), null, 300, Timeout.Infinite);
        try
        {
            runner.Bind(Await)(ref flags[0]);
            Expect.Same(1, flags[0], "the flag that ended the wait");
        }
        catch (NotSupportedException refusal)
        {
            Expect.True(runner.Flavor == "CUDA", refusal.Message);
        }
    }
}

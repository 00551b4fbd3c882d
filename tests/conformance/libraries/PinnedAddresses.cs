using System;
using System.Buffers;
using System.Runtime.CompilerServices;
using Hybridizer.Runtime.CUDAImports;

// What is pinned is no garbage, although only a number leads to it.
public unsafe class PinnedAddresses : Case
{
    [EntryPoint]
    static void Keeps(int rounds, int[] found)
    {
        int[] pinned = null;
        MemoryHandle handle = default;
        long first = 0, second = 0;
        for (int round = 0; round < rounds; round++)
        {
            int[] array = round == 300 ? pinned = GC.AllocateArray<int>(rounds, pinned: true) : null;
            if (round == 300) first = (long)Unsafe.AsPointer(ref array[0]);
            if (round == 600) second = (long)(handle = (array = new int[rounds]).AsMemory().Pin()).Pointer;
            (array ?? new int[rounds]).AsSpan().Fill(round);
        }
        (found[0], found[1]) = (((int*)first)[5], ((int*)second)[5]);
        GC.KeepAlive(pinned);
        handle.Dispose();
    }

    public override void Check(HybRunner runner)
    {
        int[] found = [0, 0];
        runner.Bind(Keeps)(1000, found);
        Expect.Same([300, 600], found);
    }
}

using System;
using System.Buffers;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Unmanaged memory lasts until it is freed, however its address travels, and is then used again.
public unsafe class UnmanagedMemory : Case
{
    const int Rounds = 64, Large = 60 << 20;

    sealed class Block(int count) : MemoryManager<int>
    {
        readonly int* cells = (int*)NativeMemory.AllocZeroed((nuint)count, sizeof(int));

        public override Span<int> GetSpan() => new(cells, count);
        public override MemoryHandle Pin(int index) => new(cells + index);
        public override void Unpin() { }
        protected override void Dispose(bool disposing) => NativeMemory.Free(cells);
    }

    record struct Header(short Kind, double Scale);

    sealed class Owner : SafeHandle
    {
        public Owner() : base(0, ownsHandle: true) => SetHandle(Marshal.AllocHGlobal(sizeof(Header)));

        public override bool IsInvalid => handle == 0;

        protected override bool ReleaseHandle()
        {
            Marshal.FreeHGlobal(handle);
            return true;
        }
    }

    static long Marshalled(int i)
    {
        using var owner = new Owner();
        var box = GCHandle.Alloc(new Header(3, i), GCHandleType.Pinned);
        Marshal.StructureToPtr(*(Header*)box.AddrOfPinnedObject(), owner.DangerousGetHandle(), fDeleteOld: false);
        box.Free();
        var (kind, scale) = Marshal.PtrToStructure<Header>(owner.DangerousGetHandle());
        return (long)(kind * scale);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Make(int i)
    {
        nint block = Marshal.AllocHGlobal(8);
        Marshal.Copy(new[] { i, 2 * i }, 0, block, 2);
        return Marshal.ReAllocHGlobal(block, 100 + i);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static GCHandle PinNew(int i) => GCHandle.Alloc(new int[3 + i], GCHandleType.Pinned);

    static long Use(int i, int[] given)
    {
        GCHandle own = PinNew(i), hosts = GCHandle.Alloc(given, GCHandleType.Pinned);
        Marshal.WriteInt32(own.AddrOfPinnedObject(), 8, i);
        ((int*)hosts.AddrOfPinnedObject())[i] = ((int[])own.Target!)[2] + 1;
        own.Free();
        hosts.Free();

        using var block = new Block(4);
        using MemoryHandle second = block.Memory[1..].Pin(), element = given.AsMemory(i).Pin();
        *(int*)second.Pointer = *(int*)element.Pointer;
        var aligned = (int**)NativeMemory.AlignedAlloc(16, 256);
        aligned[0] = (int*)element.Pointer;
        aligned[1] = aligned[0];
        *aligned[1] += 5;
        long misalignment = (long)aligned % 256;
        NativeMemory.AlignedFree(aligned);
        return block.Memory.Span[0] + block.Memory.Span[1] + misalignment + (own.IsAllocated ? 1000 : 0);
    }

    [EntryPoint]
    public static void Run(int[] given, long[] results)
    {
        long[] addresses = new long[results.Length];
        Parallel.For(0, results.Length, i => addresses[i] = Make(i));
        Parallel.For(0, results.Length, i =>
        {
            nint block = (nint)addresses[^(i + 1)];
            results[i] = Use(i, given) * 1000 + Marshal.ReadInt32(block, 4) + Marshalled(i);
            Marshal.FreeHGlobal(block);
        });
        // Far more than the heap holds.
        for (int round = 0; round < Rounds; round++) NativeMemory.Free(NativeMemory.Alloc(Large));
    }

    // Each round's array lives into the next one, by its handle alone.
    [EntryPoint]
    public static void Relay(int length, long[] total)
    {
        GCHandle last = PinNew(length);
        nint address = last.AddrOfPinnedObject();
        for (int round = 0; round < 2000; round++)
        {
            GCHandle next = PinNew(length);
            Marshal.WriteInt32(next.AddrOfPinnedObject(), Marshal.ReadInt32(address) + round);
            last.Free();
            (last, address) = (next, next.AddrOfPinnedObject());
        }
        total[0] = Marshal.ReadInt32(address);
        last.Free();
    }

    [EntryPoint]
    public static void FreeTwice()
    {
        void* block = NativeMemory.Alloc(1);
        NativeMemory.Free(block);
        NativeMemory.Free(block);
    }

    public override void Check(HybRunner runner)
    {
        int[] wantGiven = new int[200], given = new int[200];
        long[] want = new long[200], got = new long[200];
        Run(wantGiven, want);
        runner.Bind(Run)(given, got);
        Expect.Same(want, got);
        Expect.Same(wantGiven, given);
        runner.Bind(Relay)(2000, got);
        Expect.Same(1999 * 1000, got[0], "relayed");
        Expect.Throws<NotSupportedException>(() => runner.Bind(FreeTwice)(), "can free only");
    }
}

// Unmanaged and pinned memory ends with the launch, so its address must not reach the host.
using System.Runtime.InteropServices;

unsafe class Kernels
{
    class Buffer
    {
        public void* Start;
    }

    [EntryPoint]
    static void Leaves(nint[] addresses, Buffer given, Buffer[] made, long[] numbers)
    {
        addresses[0] = Marshal.AllocHGlobal(8); // error HYB0108
        given.Start = NativeMemory.Alloc(8); // error HYB0108
        made[0] = new Buffer { Start = NativeMemory.Alloc(8) }; // error HYB0108
        numbers[0] = Marshal.AllocHGlobal(8).ToInt64() + 4; // error HYB0108
        numbers[1] = (byte*)NativeMemory.Alloc(8) - (byte*)given.Start;
    }

    static void Put(long[] list, int index, long number)
    {
        for (int i = 0; i <= index; i++) list[i] = number;
    }

    [EntryPoint]
    static void Relays(long[] numbers, int index)
    {
        long[] own = new long[index + 1], sizes = new long[index + 1];
        Put(own, index, (long)NativeMemory.Alloc(8));
        sizes[index] = 8;
        numbers[0] = own[index / 2]; // error HYB0108
        numbers[1] = sizes[index / 2];
    }

    [EntryPoint]
    static void Pins(ref nint address)
    {
        var handle = GCHandle.Alloc(new int[1], GCHandleType.Pinned);
        address = handle.AddrOfPinnedObject(); // error HYB0108
        handle.Free();
    }

    [EntryPoint]
    static void Drops(int n) =>
        *(int*)GCHandle.Alloc(new int[n], GCHandleType.Pinned).AddrOfPinnedObject() = 1; // error HYB0108

    [EntryPoint]
    static void HasNone(nint[] addresses) => addresses[0] = addresses[1];
}

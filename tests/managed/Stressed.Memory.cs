using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

// Memory that must not grow, and memory that runs out.
static partial class Stressed
{
    // As glibc's struct mallinfo2.
    [StructLayout(LayoutKind.Explicit, Size = 80)]
    struct NativeHeap
    {
        [FieldOffset(32)] public long MappedBytes;
        [FieldOffset(56)] public long AllocatedBytes;
    }

    [DllImport("libc.so.6")]
    static extern NativeHeap mallinfo2();

    // The library's own call counts what its pool holds as free.
    [DllImport(Driver)]
    static extern int cuMemGetInfo_v2(out long free, out long total);

    static long HostBytesInUse()
    {
        long managed = GC.GetTotalMemory(forceFullCollection: true);
        NativeHeap native = mallinfo2();
        return managed + native.MappedBytes + native.AllocatedBytes;
    }

    static long DeviceBytesInUse()
    {
        if (!IsCuda) return 0;
        Require(cuMemGetInfo_v2(out long free, out long total) == 0, "the driver did not measure its memory");
        return total - free;
    }

    static void LaunchAMillionTimes(HybRunner runner)
    {
        const int WarmRounds = 15_000, Rounds = 250_000;
        Require(cuda.StreamCreate(out cudaStream_t stream) == 0, "there is no stream");
        var increase = runner.Bind(Increase);
        var increaseResident = runner.Bind(IncreaseResident);
        var queueIncrease = HybRunner.Cuda().SetStream(stream).Bind(IncreaseResident);
        var advance = runner.Bind(Advance);
        int[] values = new int[4];
        using var resident = new IntResidentArray(4);

        void Launch(int rounds)
        {
            for (int round = 0; round < rounds; round++)
            {
                increase(values);
                queueIncrease(resident);
                increaseResident(resident);
                advance(values, new Settings { Step = 1, Table = [1] });
            }
        }

        Launch(WarmRounds);
        long host = HostBytesInUse(), device = DeviceBytesInUse();
        Launch(Rounds);
        (host, device) = (HostBytesInUse() - host, DeviceBytesInUse() - device);
        Console.WriteLine($"a million launches: {host} bytes more on the host, {device} on the device");
        Require(values[3] == 3 * (WarmRounds + Rounds) && resident[3] == 2 * (WarmRounds + Rounds),
            "a launch was lost");
        // The smallest object has 24 bytes, so a leak in any of the four shows, but not what the JIT compiler keeps.
        Require(host < 24L * Rounds && device < 24L * Rounds, "memory grows with the number of launches");
        cuda.StreamDestroy(stream);
    }

    static void RequireOutOfMemory(Action launch)
    {
        try
        {
            launch();
        }
        catch (OutOfMemoryException error) when (error.Message.Contains("out of device memory"))
        {
            return;
        }
        Require(false, "a launch had more memory than the device");
    }

    static List<IntPtr> FillTheDevice(long leastBytes)
    {
        List<IntPtr> fillers = [];
        cuda.MemGetInfo(out long _, out long total);
        for (long size = total; size >= leastBytes; size /= 2)
        {
            while (cuda.Malloc(out IntPtr filler, size) == cudaError_t.cudaSuccess) fillers.Add(filler);
        }
        Require(cuda.GetLastError() == cudaError_t.cudaErrorMemoryAllocation, "filling the device failed otherwise");
        return fillers;
    }

    // The arrays are far too small for the collector to feel.
    static void ExhaustDeviceMemoryWithGarbage(HybRunner runner)
    {
        const int Length = 1 << 18, Bytes = Length * sizeof(int);
        var increase = runner.Bind(IncreaseResident);
        using (var small = new IntResidentArray(1)) increase(small);
        Require(cuda.Malloc(out IntPtr reserve, 4 * Bytes) == cudaError_t.cudaSuccess, "the device is full already");
        List<IntPtr> fillers = FillTheDevice(Bytes);
        cuda.Free(reserve);
        for (int round = 0; round < 50; round++)
        {
            var dropped = new IntResidentArray(Length);
            increase(dropped);
            Require(dropped[Length - 1] == 1, "an array in the memory of a collected one is wrong");
        }
        foreach (IntPtr filler in fillers) cuda.Free(filler);
    }

    static void ExhaustDeviceMemory(HybRunner runner)
    {
        const int Length = 4 << 20, Bytes = Length * sizeof(int);
        var increaseResident = runner.Bind(IncreaseResident);
        var advance = runner.Bind(Advance);
        int[] values = [5];
        using var resident = new IntResidentArray(Length);
        var large = new Settings { Step = 1, Table = new int[Length] };
        // The driver loads a kernel at its first launch, which takes memory too.
        advance(values, new Settings { Table = [0] });
        using (var small = new IntResidentArray(1)) increaseResident(small);

        long before = DeviceBytesInUse();
        Require(cuda.Malloc(out IntPtr reserve, Bytes / 4) == cudaError_t.cudaSuccess, "the device is full already");
        List<IntPtr> fillers = FillTheDevice(Bytes / 8);
        cuda.Free(reserve);
        RequireOutOfMemory(() => increaseResident(resident));
        RequireOutOfMemory(() => advance(values, large));
        RequireOutOfMemory(() => runner.KeepResident(large));
        advance(values, new Settings { Step = 1, Table = [1] });
        Require(values[0] == 7, "the launch after the error gave a wrong result");
        foreach (IntPtr filler in fillers) cuda.Free(filler);
        Require(DeviceBytesInUse() - before < Bytes / 2, "the failed launches kept device memory");

        increaseResident(resident);
        advance(values, large);
        Require(resident[Length - 1] == 1 && values[0] == 8, "the same launches do not work once there is memory");
    }
}

using System;
using System.Runtime.CompilerServices;
using System.Threading;
using static Hybridizer.Runtime.CUDAImports.NativeRuntime;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// The one owner of a native resident buffer, and of the device objects through which kernels see it.
/// </summary>
internal sealed unsafe class ResidentMemory : IDisposable
{
    /// <summary>A device object has the type id, then the data pointer, then the count.</summary>
    internal const int DataOffset = 8, FieldsEnd = 24;

    const int CountOffset = 16, DeviceObjectSize = 32;

    // Type ids belong to a satellite, and the data pointer to a flavor and a GPU.
    sealed class DeviceObjectEntry(Satellite satellite, int device, HybResident* resident, DeviceObjectEntry? next)
    {
        internal readonly Satellite Satellite = satellite;
        internal readonly int Device = device;
        internal readonly HybResident* Resident = resident;
        internal readonly DeviceObjectEntry? Next = next;

        // Stored last, since launches read it without the lock.
        internal volatile nint Data;
    }

    readonly long size;
    nint native;
    DeviceObjectEntry? deviceObjects;

    // Once a side's address is out, writes to it go unseen, so a refresh from it cannot be skipped.
    bool hostIsExposed, deviceIsExposed, spanIsOut;

    internal ResidentMemory(Type element, long count, long size)
    {
        (Element, Count, this.size) = (element, count, size);
        native = (nint)Create(size);
        if (size > 0) GC.AddMemoryPressure(size);
    }

    ~ResidentMemory() => Free();

    internal Type Element { get; }

    internal long Count { get; }

    internal bool IsDisposed => native == 0;

    // With the message made elsewhere, this is inlined.
    internal HybResident* Native => native != 0 ? (HybResident*)native : throw Disposed();

    internal ResidentArrayStatus Status
    {
        get => Native->Status;
        set => Native->Status = Enum.IsDefined(value) ? value : throw new ArgumentOutOfRangeException(nameof(value));
    }

    internal nint HostPointer
    {
        get
        {
            hostIsExposed = true;
            return (nint)ForReading();
        }
    }

    internal nint DevicePointer
    {
        get
        {
            deviceIsExposed = true;
            Check(hyb_resident_use_device(Native));
            return (nint)Native->Device;
        }
        set
        {
            deviceIsExposed = true;
            hyb_resident_adopt_device(Native, value);
            GC.KeepAlive(this);
        }
    }

    internal byte* ForReading()
    {
        HybResident* resident = Native;
        if (resident->Host is null || resident->Status == ResidentArrayStatus.HostNeedsRefresh)
        {
            Check(hyb_resident_use_host(resident));
            Faults.ThrowIfDeferred();
        }
        byte* host = resident->Host;
        GC.KeepAlive(this);
        return host;
    }

    internal byte* ForWriting()
    {
        byte* host = ForReading();
        // Testing first keeps threads that fill the array from fighting over one cache line.
        if (Native->Status != ResidentArrayStatus.DeviceNeedsRefresh)
            Native->Status = ResidentArrayStatus.DeviceNeedsRefresh;
        return host;
    }

    internal byte* ForWritingLater()
    {
        spanIsOut = true;
        return ForWriting();
    }

    internal void RefreshHost()
    {
        Check(deviceIsExposed ? hyb_resident_refresh_host(Native) : hyb_resident_use_host(Native));
        Faults.ThrowIfDeferred();
        GC.KeepAlive(this);
    }

    internal void RefreshDevice()
    {
        // A span ends with the next launch, so it cannot hold anything newer than what a kernel wrote.
        if (hostIsExposed || (spanIsOut && Status != ResidentArrayStatus.HostNeedsRefresh))
            Check(hyb_resident_refresh_device(Native));
        Check(hyb_resident_use_device(Native));
        GC.KeepAlive(this);
    }

    /// <summary>Where the satellite's kernels see a resident buffer, on this thread's device.</summary>
    internal static long AddressFor(Satellite satellite, HybResident* resident)
    {
        long address;
        Check(hyb_resident_address(resident, satellite.Handle, &address));
        return address;
    }

    /// <summary>The satellite's device object, or null if there is none yet or the data has moved.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    internal HybResident* FindDeviceObject(Satellite satellite)
    {
        DeviceObjectEntry? entry = FindEntry(satellite);
        if (entry is null) return null;
        // No two GPUs have one address, so the runtime need not be asked about data that is on the device in use.
        nint data = entry.Data;
        bool isCurrent = data != 0 && (data == (nint)Native->Device || data == AddressFor(satellite, Native));
        return isCurrent ? entry.Resident : null;
    }

    internal HybResident* UpdateDeviceObject(Satellite satellite, int type)
    {
        long data = AddressFor(satellite, Native);
        lock (this)
        {
            DeviceObjectEntry entry = FindEntry(satellite) ?? (deviceObjects =
                new DeviceObjectEntry(satellite, DeviceScope.Current, Create(DeviceObjectSize), deviceObjects));
            HybResident* resident = entry.Resident;
            if (entry.Data == data) return resident;
            Check(hyb_resident_use_host(resident));
            *(int*)resident->Host = type;
            *(long*)(resident->Host + DataOffset) = data;
            *(long*)(resident->Host + CountOffset) = Count;
            resident->Status = ResidentArrayStatus.DeviceNeedsRefresh;
            entry.Data = (nint)data;
            return resident;
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    DeviceObjectEntry? FindEntry(Satellite satellite)
    {
        int device = DeviceScope.Current;
        DeviceObjectEntry? entry = deviceObjects;
        while (entry is not null && (entry.Satellite != satellite || entry.Device != device)) entry = entry.Next;
        return entry;
    }

    public void Dispose()
    {
        Free();
        GC.SuppressFinalize(this);
    }

    ObjectDisposedException Disposed() => new($"resident array of {Element}");

    static HybResident* Create(long size)
    {
        HybResident* resident;
        Check(hyb_resident_create(size, &resident));
        return resident;
    }

    void Free()
    {
        nint resident = Interlocked.Exchange(ref native, 0);
        if (resident == 0) return;
        hyb_resident_destroy((HybResident*)resident);
        for (DeviceObjectEntry? entry = deviceObjects; entry is not null; entry = entry.Next)
            hyb_resident_destroy(entry.Resident);
        deviceObjects = null;
        if (size > 0) GC.RemoveMemoryPressure(size);
    }
}

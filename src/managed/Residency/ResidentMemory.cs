using System;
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

    // Type ids belong to a satellite, and the data pointer to a flavor.
    sealed class DeviceObjectEntry(Satellite satellite, HybResident* resident, DeviceObjectEntry? next)
    {
        internal readonly Satellite Satellite = satellite;
        internal readonly HybResident* Resident = resident;
        internal readonly DeviceObjectEntry? Next = next;

        // Stored last, since launches read it without the lock.
        internal volatile nint Data;
    }

    readonly long size;
    nint native;
    DeviceObjectEntry? deviceObjects;

    // Once a side's address is out, writes to it go unseen, so a refresh from it cannot be skipped.
    bool hostIsExposed, deviceIsExposed;

    internal ResidentMemory(Type element, long count, long size)
    {
        (Element, Count, this.size) = (element, count, size);
        native = (nint)Create(size);
        if (size > 0) GC.AddMemoryPressure(size);
    }

    ~ResidentMemory() => Free();

    internal Type Element { get; }

    internal long Count { get; }

    internal HybResident* Native =>
        native != 0 ? (HybResident*)native : throw new ObjectDisposedException($"resident array of {Element}");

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
        return resident->Host;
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
        hostIsExposed = true;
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
        if (hostIsExposed) Check(hyb_resident_refresh_device(Native));
        Check(hyb_resident_use_device(Native));
        GC.KeepAlive(this);
    }

    /// <summary>Where the satellite's kernels see a resident buffer.</summary>
    internal static long AddressFor(Satellite satellite, HybResident* resident)
    {
        // CPU kernels take the stand-in device's side once there is one, as hyb_launch does.
        bool onDevice = satellite.IsGpu || (resident->Device is not null && hyb_device_is_stand_in() != 0);
        if (onDevice ? resident->Device is null : resident->Host is null)
            Check(onDevice ? hyb_resident_use_device(resident) : hyb_resident_use_host(resident));
        return (long)(onDevice ? resident->Device : resident->Host);
    }

    /// <summary>The satellite's device object, or null if there is none yet or the data has moved.</summary>
    internal HybResident* FindDeviceObject(Satellite satellite)
    {
        DeviceObjectEntry? entry = FindEntry(satellite);
        return entry is not null && entry.Data == AddressFor(satellite, Native) ? entry.Resident : null;
    }

    internal HybResident* UpdateDeviceObject(Satellite satellite, int type)
    {
        long data = AddressFor(satellite, Native);
        lock (this)
        {
            DeviceObjectEntry entry = FindEntry(satellite)
                ?? (deviceObjects = new DeviceObjectEntry(satellite, Create(DeviceObjectSize), deviceObjects));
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

    DeviceObjectEntry? FindEntry(Satellite satellite)
    {
        DeviceObjectEntry? entry = deviceObjects;
        while (entry is not null && entry.Satellite != satellite) entry = entry.Next;
        return entry;
    }

    public void Dispose()
    {
        Free();
        GC.SuppressFinalize(this);
    }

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

using System;
using System.Threading;
using static Hybridizer.Runtime.CUDAImports.NativeRuntime;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The one owner of a native resident buffer, and of the device objects through which kernels see it.</summary>
internal sealed unsafe class ResidentMemory : IDisposable
{
    /// <summary>A device object has the type id, then the data pointer, then the count.</summary>
    internal const int DataOffset = 8, FieldsEnd = 24;

    const int CountOffset = 16, DeviceObjectSize = 32;

    // Type ids belong to a satellite, and the data pointer to a flavor.
    sealed record DeviceObjectEntry(Satellite Satellite, nint Resident, DeviceObjectEntry? Next);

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

    internal HybResident* Native => native != 0 ? (HybResident*)native : throw new ObjectDisposedException($"resident array of {Element}");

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
        if (Native->Status != ResidentArrayStatus.DeviceNeedsRefresh) Native->Status = ResidentArrayStatus.DeviceNeedsRefresh;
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
        if (satellite.IsGpu ? resident->Device is null : resident->Host is null)
            Check(satellite.IsGpu ? hyb_resident_use_device(resident) : hyb_resident_use_host(resident));
        return (long)(satellite.IsGpu ? resident->Device : resident->Host);
    }

    /// <summary>It is written, and so uploaded, only when it is new or the data has moved.</summary>
    internal HybResident* DeviceObject(Satellite satellite, int type)
    {
        long data = AddressFor(satellite, Native);
        lock (this)
        {
            DeviceObjectEntry? entry = deviceObjects;
            while (entry is not null && entry.Satellite != satellite) entry = entry.Next;
            entry ??= deviceObjects = new DeviceObjectEntry(satellite, (nint)Create(DeviceObjectSize), deviceObjects);

            var resident = (HybResident*)entry.Resident;
            if (resident->Host is not null && *(long*)(resident->Host + DataOffset) == data) return resident;
            Check(hyb_resident_use_host(resident));
            *(int*)resident->Host = type;
            *(long*)(resident->Host + DataOffset) = data;
            *(long*)(resident->Host + CountOffset) = Count;
            resident->Status = ResidentArrayStatus.DeviceNeedsRefresh;
            return resident;
        }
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
        for (DeviceObjectEntry? entry = deviceObjects; entry is not null; entry = entry.Next) hyb_resident_destroy((HybResident*)entry.Resident);
        deviceObjects = null;
        if (size > 0) GC.RemoveMemoryPressure(size);
    }
}

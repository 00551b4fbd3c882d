using System;
using System.Runtime.CompilerServices;
using System.Runtime.ConstrainedExecution;
using System.Threading;
using static Hybridizer.Runtime.CUDAImports.NativeRuntime;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// The one owner of a native resident buffer, and of the device objects through which kernels see it. Its finaliser
/// is critical so that those of the program, which may use it, run first.
/// </summary>
internal sealed unsafe partial class ResidentMemory : CriticalFinalizerObject, IDisposable
{
    /// <summary>A device object has the type id, then the data pointer, then the count.</summary>
    internal const int DataOffset = 8, FieldsEnd = 24;

    const int CountOffset = 16, DeviceObjectSize = 32;

    // Type ids belong to a satellite, and the data pointer to a flavor and a GPU.
    sealed class DeviceObjectEntry(Satellite satellite, int device, ResidentMemory memory, DeviceObjectEntry? next)
    {
        internal readonly long Satellite = satellite.Number;
        internal readonly int Device = device;
        internal readonly ResidentMemory Memory = memory;
        internal readonly DeviceObjectEntry? Next = next;
    }

    readonly long size;
    readonly HybResident* native;
    volatile DeviceObjectEntry? deviceObjects;
    volatile bool isDisposed;
    int isClosed;

    // Once a side's address is out, writes to it go unseen, so a refresh from it cannot be skipped.
    bool hostIsExposed, deviceIsExposed, spanIsOut;

    // The collector does not see an address, so the host side then lives as long as this object.
    PinnedBlock? addressedHost;

    internal ResidentMemory(Type element, long count, long size)
    {
        (Element, Count, this.size) = (element, count, size);
        native = Create();
        if (size > 0) GC.AddMemoryPressure(size);
    }

    ~ResidentMemory()
    {
        if (Close() != HybStatus.Ok) ReportWithoutCaller();
    }

    internal Type Element { get; }

    internal long Count { get; }

    internal bool IsDisposed => isDisposed;

    /// <summary>Good while this object lives: the runtime refuses one that has been disposed meanwhile.</summary>
    // With the message made elsewhere, this is inlined.
    internal HybResident* Native => !isDisposed ? native : throw Disposed();

    internal ResidentArrayStatus Status
    {
        get => KeepingAlive(Native->Status);
        set
        {
            if (!Enum.IsDefined(value)) throw new ArgumentOutOfRangeException(nameof(value));
            if (HasDeviceSide) CheckCall(hyb_resident_set_status(Native, value));
        }
    }

    internal nint HostPointer
    {
        get
        {
            hostIsExposed = true;
            return (nint)ForReading();
        }
    }

    bool HasDeviceSide => Native is not null && RuntimePresence.IsPresent;

    // In this order: an upload changes the status before it ends.
    bool TakesStores => native->IsUploading == 0 && native->Status == ResidentArrayStatus.DeviceNeedsRefresh
        && native->Host is not null;

    /// <summary>The host side, up to date.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal ref byte Read()
    {
        if (native->Host is null || native->Status == ResidentArrayStatus.HostNeedsRefresh) UseHost();
        return ref (host ?? throw Disposed()).Start;
    }

    /// <summary>The host side, to store in. No upload starts until this is disposed.</summary>
    internal readonly ref struct Stores(HostWriter writer, PinnedBlock block)
    {
        internal ref T At<T>(long index) => ref Unsafe.Add(ref Unsafe.As<byte, T>(ref block.Start), (nint)index);

        internal void Dispose() => writer.Target = 0;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Stores BeginStores()
    {
        for (HostWriter writer = HostWriter.Current; ; WriteHost(isForSpan: false))
        {
            writer.Target = (nint)native;
            if (TakesStores && host is { } block) return new Stores(writer, block);
            writer.Target = 0;
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Store<T>(long index, T value) where T : struct
    {
        Stores stores = BeginStores();
        stores.At<T>(index) = value;
        stores.Dispose();
    }

    /// <summary>The host side, for a span that may write to it at any time.</summary>
    internal ref byte WriteLater()
    {
        if (!spanIsOut || !TakesStores)
        {
            WriteHost(isForSpan: true);
            CheckSpansAtExit();
            spanIsOut = true;
        }
        return ref (host ?? throw Disposed()).Start;
    }

    internal byte* ForReading()
    {
        Read();
        return (byte*)Unsafe.AsPointer(ref (addressedHost = host ?? throw Disposed()).Start);
    }

    /// <summary>For writes that end before the next launch starts.</summary>
    internal byte* ForWriting()
    {
        WriteHost(isForSpan: false);
        return ForReading();
    }

    internal void RefreshHost()
    {
        if (!HasDeviceSide) return;
        CheckWait(deviceIsExposed ? hyb_resident_refresh_host(Native) : hyb_resident_use_host(Native));
    }

    internal void RefreshDevice()
    {
        if (!HasDeviceSide) return;
        if (hostIsExposed) CheckCall(hyb_resident_refresh_device(Native));
        else CheckCall(spanIsOut ? hyb_resident_refresh_device_from_spans(Native) : hyb_resident_use_device(Native));
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    void UseHost() => CheckWait(hyb_resident_use_host(Native));

    [MethodImpl(MethodImplOptions.NoInlining)]
    void WriteHost(bool isForSpan)
    {
        if (!HasDeviceSide) return;
        if (Native->Status == ResidentArrayStatus.HostNeedsRefresh) UseHost();
        CheckCall(hyb_resident_write_host(Native, isForSpan ? 1 : 0));
    }

    // As a method of this object, it keeps it alive through the call.
    void CheckCall(HybStatus status) => Check(KeepingAlive(status));

    void CheckWait(HybStatus status)
    {
        CheckCall(status);
        Faults.ThrowIfDeferred();
    }

    T KeepingAlive<T>(T value)
    {
        GC.KeepAlive(this);
        return value;
    }

    /// <summary>Where the satellite's kernels see a resident buffer, on this thread's device.</summary>
    internal static long AddressFor(Satellite satellite, HybResident* resident)
    {
        long address;
        Check(hyb_resident_address(resident, satellite.Handle, &address));
        return address;
    }

    /// <summary>The satellite's device object on this thread's device, or null if there is none yet.</summary>
    internal HybResident* FindDeviceObject(Satellite satellite) => FindDeviceObject(satellite, DeviceScope.Current);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal HybResident* FindDeviceObject(Satellite satellite, int device)
    {
        DeviceObjectEntry? entry = deviceObjects;
        while (entry is not null && (entry.Satellite != satellite.Number || entry.Device != device)) entry = entry.Next;
        return entry is null ? null : entry.Memory.native;
    }

    /// <summary>Makes it if need be. The runtime keeps its data pointer up to date.</summary>
    internal HybResident* UpdateDeviceObject(Satellite satellite, int type)
    {
        lock (this)
        {
            if (FindDeviceObject(satellite) is var known && known is not null) return known;
            var memory = new ResidentMemory(typeof(byte), DeviceObjectSize, DeviceObjectSize);
            byte* fields = memory.ForWriting();
            *(int*)fields = type;
            *(long*)(fields + CountOffset) = Count;
            hyb_resident_point_to(memory.native, DataOffset, Native);
            deviceObjects = new DeviceObjectEntry(satellite, DeviceScope.Current, memory, deviceObjects);
            return memory.native;
        }
    }

    public void Dispose()
    {
        if (hasLent)
        {
            (addressedHost, isDisposed) = (host ?? addressedHost, true);
            host = null;
            return;
        }
        GC.SuppressFinalize(this);
        CheckCall(Close());
    }

    ObjectDisposedException Disposed() => new($"resident array of {Element}");

    HybStatus Close()
    {
        isDisposed = true;
        if (Interlocked.Exchange(ref isClosed, 1) != 0) return HybStatus.Ok;
        HybStatus status = native is null || !RuntimePresence.IsPresent ? HybStatus.Ok : hyb_resident_close(native);
        if (self.IsAllocated) self.Free();
        host = null;
        // They stay listed, since a recording or another thread's launch may still point to them.
        for (DeviceObjectEntry? entry = deviceObjects; entry is not null; entry = entry.Next) entry.Memory.Dispose();
        if (native is not null && size > 0) GC.RemoveMemoryPressure(size);
        return status;
    }
}

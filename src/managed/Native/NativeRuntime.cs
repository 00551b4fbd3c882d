// Mirrors of runtime.h and hosts.h, which explain every field and function.
using System;
using System.Runtime.InteropServices;

#pragma warning disable CS0649

namespace Hybridizer.Runtime.CUDAImports;

internal enum HybStatus
{
    Ok, Faulted, Argument, Load, Stale, NoDevice, Architecture, Shape, Memory, Device, HostPointer, Closed, StaleSpan,
}

[Flags]
internal enum HybBufferFlags { None = 0, Upload = 1, Download = 2, Written = 8, Private = 16 }

internal unsafe struct HybResident
{
    internal byte* Host, Device;
    internal long Size;
    internal volatile ResidentArrayStatus Status;
    internal volatile int IsUploading;
}

internal struct HybExtent
{
    internal long RowSize, Rows, Planes;
}

internal unsafe struct HybPlace
{
    internal HybResident* Resident;
    internal long Start, RowStride, PlaneStride;
}

internal unsafe struct HybResidentOwner
{
    internal nint Context;
    internal delegate* unmanaged<nint, long, void*> Allocate;
    internal delegate* unmanaged<nint, void> AwaitStores;
    internal delegate* unmanaged<void> Collect;
}

internal struct HybShape
{
    internal dim3 Grid, Block;
    internal int SharedBytes;
}

internal unsafe struct HybBuffer
{
    internal void* Host;
    internal long Size;
    internal HybResident* Resident;
    internal long Address;
    internal HybBufferFlags Flags;
    internal int Unused;
}

internal struct HybRelocation
{
    internal const int InArguments = -1;

    internal int Place, Target;
    internal long PlaceOffset, TargetOffset;
}

internal unsafe struct HybLaunch
{
    internal const int NoBuffer = -1, DefaultShape = 1, GridSync = 2, Trial = 4, Concurrent = 8;

    internal const int HostResult = 32, MostHostResultBytes = 256;

    internal nint Satellite, Stream;
    internal void* Arguments;
    internal HybBuffer* Buffers;
    internal HybRelocation* Relocations;
    internal long RelocationCount, StaticsOffset;
    internal int StaticsBuffer, BufferCount, EntryPoint, Flags;
    internal HybShape Shape;
    internal int Unused;
    internal int* Watch;
    internal delegate* unmanaged<void> OnPlaced;
    internal HybHeap* Heap;
    internal void* Signals;
}

internal unsafe struct HybLaunchResult
{
    internal HybFault Fault;
    internal byte* Output;
    internal long OutputSize;
    internal int OutputOverflowed, Unused;
}

internal enum HybValuesKind { Elements, Object, Static }

internal unsafe struct HybValues
{
    internal void* First;
    internal long Count;
    internal HybValuesKind Kind;
    internal int Type, Field, Unused;
}

internal unsafe struct HybFlavorSearch
{
    internal fixed long Flavors[4];
    internal int Count, IsForced, LacksGpu, Unused;
}

internal unsafe struct HybView
{
    internal byte* Start;
    internal long Size;
    internal int ElementSize, Buffer;
}

internal struct HybDotnetFault
{
    internal nint UnlistedType;
    internal int HasOwnCause, LastCharacter;
}

internal static unsafe class NativeRuntime
{
    internal const string Library = "libhybridizer_runtime";

    /// <summary>
    /// Turns a failure into its exception, with the runtime's message after <paramref name="subject"/>.
    /// </summary>
    internal static void Check(HybStatus status, string? subject = null)
    {
        if (status == HybStatus.Ok) return;
        string message = LastMessage;
        if (subject is not null && !message.Contains(subject, StringComparison.Ordinal))
            message = $"{subject}: {message}";
        throw status switch
        {
            HybStatus.Argument or HybStatus.Shape => new ArgumentException(message),
            HybStatus.Memory => new OutOfMemoryException(message),
            HybStatus.Device or HybStatus.StaleSpan => new InvalidOperationException(message),
            HybStatus.Closed => new ObjectDisposedException(null, message),
            HybStatus.HostPointer => new NotSupportedException(message),
            _ => new ApplicationException(message),
        };
    }

    internal static string LastMessage => Marshal.PtrToStringUTF8(hyb_last_message())!;

    [DllImport(Library)]
    internal static extern HybStatus hyb_find_gpu();

    [DllImport(Library)]
    internal static extern int hyb_give_up_gpu();

    [DllImport(Library)]
    internal static extern HybStatus hyb_trim_memory();

    [DllImport(Library)]
    static extern nint hyb_last_message();

    [DllImport(Library)]
    internal static extern HybStatus hyb_satellite_load([MarshalAs(UnmanagedType.LPUTF8Str)] string path,
        [MarshalAs(UnmanagedType.LPUTF8Str)] string flavor, nint* satellite);

    [DllImport(Library)]
    internal static extern HybManifest* hyb_satellite_manifest(nint satellite);

    [DllImport(Library)]
    internal static extern HybStatus hyb_satellite_check_assembly(nint satellite,
        [MarshalAs(UnmanagedType.LPUTF8Str)] string name,
        [MarshalAs(UnmanagedType.LPUTF8Str)] string mvid, [MarshalAs(UnmanagedType.LPUTF8Str)] string path);

    [DllImport(Library)]
    internal static extern HybStatus hyb_satellite_prepare(nint satellite);

    [DllImport(Library)]
    internal static extern HybStatus hyb_resident_create_owned(long size, HybResidentOwner* owner,
        HybResident** resident);

    [DllImport(Library)]
    internal static extern HybStatus hyb_resident_close(HybResident* resident);

    [DllImport(Library)]
    internal static extern HybStatus hyb_resident_write_host(HybResident* resident, int isForSpan);

    [DllImport(Library)]
    internal static extern HybStatus hyb_resident_check_spans(int checksAll);

    [DllImport(Library)]
    internal static extern HybStatus hyb_resident_refresh_device_from_spans(HybResident* resident);

    [DllImport(Library)]
    internal static extern void hyb_resident_point_to(HybResident* resident, long offset, HybResident* target);

    [DllImport(Library)]
    internal static extern HybStatus hyb_resident_set_status(HybResident* resident, ResidentArrayStatus status);

    [DllImport(Library)]
    internal static extern HybStatus hyb_resident_use_host(HybResident* resident);

    [DllImport(Library)]
    internal static extern HybStatus hyb_resident_use_device(HybResident* resident);

    [DllImport(Library)]
    internal static extern HybStatus hyb_resident_refresh_host(HybResident* resident);

    [DllImport(Library)]
    internal static extern HybStatus hyb_resident_refresh_device(HybResident* resident);

    [DllImport(Library)]
    internal static extern HybStatus hyb_resident_address(HybResident* resident, nint satellite, long* address);

    [DllImport(Library)]
    internal static extern void hyb_resident_adopt_device(HybResident* resident, nint device);

    [DllImport(Library)]
    internal static extern HybStatus hyb_resident_fill(HybPlace* place, HybExtent* extent, void* element,
        long elementSize, int* isDone);

    [DllImport(Library)]
    internal static extern HybStatus hyb_resident_copy(HybPlace* to, HybPlace* from, HybExtent* extent, int* isDone);

    [DllImport(Library)]
    internal static extern HybStatus hyb_default_shape(nint satellite, HybShape* shape);

    [DllImport(Library)]
    internal static extern HybStatus hyb_blocks_per_multiprocessor(nint satellite, int entryPoint, int threads,
        int sharedBytes, int* blocks);

    [DllImport(Library)]
    internal static extern HybStatus hyb_launch(HybLaunch* launch, HybLaunchResult* result);

    [DllImport(Library)]
    internal static extern void hyb_heap_release(HybHeap* heap);

    [DllImport(Library)]
    internal static extern int hyb_may_be_constant(long address, int isOnGpu);

    [DllImport(Library)]
    internal static extern HybStatus hyb_check_pointers(nint satellite, int entryPoint, HybValues* values,
        [MarshalAs(UnmanagedType.LPUTF8Str)] string origin);

    [DllImport(Library)]
    internal static extern HybStatus hyb_run_cub(nint satellite, [MarshalAs(UnmanagedType.LPUTF8Str)] string name,
        HybBuffer* arrays, long* offsets, long count, void* total, nint stream, int* isDone);

    [DllImport(Library)]
    internal static extern HybStatus hyb_take_deferred_fault(nint* satellite, HybFault* fault);

    [DllImport(Library)]
    internal static extern HybStatus hyb_recording_create(nint* recording);

    [DllImport(Library)]
    internal static extern void hyb_recording_destroy(nint recording);

    [DllImport(Library)]
    internal static extern HybStatus hyb_recording_add(nint recording, HybLaunch* launch);

    [DllImport(Library)]
    internal static extern HybStatus hyb_recording_replay(nint recording, nint stream, nint* satellite,
        HybFault* fault);

    [DllImport(Library)]
    internal static extern int hyb_may_use_gpu();

    [DllImport(Library)]
    internal static extern int hyb_exchange_device(int ordinal);

    [DllImport(Library)]
    internal static extern HybStatus hyb_flavor_search_begin([MarshalAs(UnmanagedType.LPUTF8Str)] string wanted,
        [MarshalAs(UnmanagedType.LPUTF8Str)] string setting, HybFlavorSearch* search);

    [DllImport(Library)]
    internal static extern HybStatus hyb_flavor_search_end(HybFlavorSearch* search, int isFound);

    [DllImport(Library), SuppressGCTransition]
    internal static extern int hyb_join_views(HybView* views, int count, HybBuffer* buffers);

    [DllImport(Library)]
    internal static extern nint hyb_fault_exception(nint satellite, HybFault* fault);

    [DllImport(Library)]
    internal static extern nint hyb_fault_message(nint satellite, HybFault* fault, HybDotnetFault* dotnet);

    [DllImport(Library)]
    internal static extern int hyb_device_is_stand_in();
}

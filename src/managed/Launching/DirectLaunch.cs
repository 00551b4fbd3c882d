using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// The buffers of a launch whose only references are to resident arrays, listed without a <see cref="Graph"/>. Programs
/// make such launches by the thousand from their first milliseconds on, long before .NET would optimise the code.
/// </summary>
internal sealed unsafe class DirectLaunch
{
    const int MostArguments = 16;

    // Pinned, and freed with this object. An argument has its elements, and perhaps a device object.
    readonly HybBuffer[] buffers = GC.AllocateArray<HybBuffer>(2 * MostArguments + 1, pinned: true);
    readonly HybRelocation[] relocations = GC.AllocateArray<HybRelocation>(MostArguments + 1, pinned: true);
    readonly Argument[] arguments = new Argument[MostArguments];
    int bufferCount, relocationCount, argumentCount;
    int? device;

    internal struct Argument
    {
        internal int Index;
        internal object? Value;
        internal bool IsSequence;
    }

    /// <summary>Those taken so far.</summary>
    internal ReadOnlySpan<Argument> Arguments => arguments.AsSpan(0, argumentCount);

    /// <summary>A parameter that is a class. False unless it is a resident array that has a device object.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    internal bool TryTakeObject(Kernel kernel, int index, object? value)
    {
        if (value is not IResidentOwner { Memory: var memory } || argumentCount == MostArguments) return false;
        HybResident* deviceObject = memory.FindDeviceObject(kernel.Satellite, device ??= DeviceScope.Current);
        if (deviceObject is null) return false;
        KernelParameter parameter = kernel.Parameters[index];
        AddBuffer(memory.Native, parameter.Direction);
        Point(parameter, deviceObject, Direction.None);
        arguments[argumentCount++] = new Argument { Index = index, Value = value };
        return true;
    }

    /// <summary>A parameter that is an array or a span. The caller sets its length.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal bool TryTakeSequence(KernelParameter parameter, int index, object value, ResidentMemory memory)
    {
        if (argumentCount == MostArguments) return false;
        Point(parameter, memory.Native, parameter.Direction);
        arguments[argumentCount++] = new Argument { Index = index, Value = value, IsSequence = true };
        return true;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Point(KernelParameter parameter, HybResident* resident, Direction direction) =>
        relocations[relocationCount++] = new HybRelocation
        {
            Place = HybRelocation.InArguments,
            PlaceOffset = parameter.Offset,
            Target = AddBuffer(resident, direction),
        };

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Describe(ref HybLaunch launch)
    {
        launch.Buffers = (HybBuffer*)Unsafe.AsPointer(ref buffers[0]);
        launch.BufferCount = bufferCount;
        launch.Relocations = (HybRelocation*)Unsafe.AsPointer(ref relocations[0]);
        launch.RelocationCount = relocationCount;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Clear()
    {
        while (argumentCount > 0) arguments[--argumentCount].Value = null;
        bufferCount = relocationCount = 0;
        device = null;
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    int AddBuffer(HybResident* resident, Direction direction)
    {
        int index = 0;
        while (index < bufferCount && buffers[index].Resident != resident) index++;
        if (index == bufferCount) buffers[bufferCount++] = new HybBuffer { Resident = resident };
        if (direction.Has(Direction.Written)) buffers[index].Flags = HybBufferFlags.Written;
        return index;
    }
}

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
        internal KernelParameter Parameter;
        internal int Place;
        internal object? Value;
        internal bool IsSequence;
    }

    /// <summary>Those taken so far.</summary>
    internal ReadOnlySpan<Argument> Arguments => arguments.AsSpan(0, argumentCount);

    /// <summary>
    /// A class, or a struct with references. False, with none of them taken, unless each is a resident array that has a
    /// device object, or a <c>this</c> of which kernels use no field.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    internal bool TryTakeValue(Kernel kernel, KernelParameter parameter, ref byte value, byte* image)
    {
        int taken = argumentCount;
        foreach (ref readonly Step step in parameter.Layout.References.AsSpan())
        {
            if (step.Kind == StepKind.Object && TryTakeObject(kernel, parameter, parameter.Offset + step.Device,
                ClrMemory.Slot(ref Unsafe.Add(ref value, step.Host)))) continue;
            while (argumentCount > taken) arguments[--argumentCount].Value = null;
            return false;
        }
        foreach (Part part in parameter.Layout.Copies)
            Unsafe.CopyBlockUnaligned(ref image[parameter.Offset + part.Device], ref Unsafe.Add(ref value, part.Host),
                (uint)part.Size);
        return true;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    bool TryTakeObject(Kernel kernel, KernelParameter parameter, int place, object? value)
    {
        if (value is null || argumentCount == MostArguments) return false;
        HybResident* deviceObject = null;
        if (value is IResidentOwner { Memory: var memory })
        {
            deviceObject = memory.FindDeviceObject(kernel.Satellite, device ??= DeviceScope.Current);
            AddBuffer(memory.Native, parameter.Direction);
        }
        else if (parameter.IsThis && kernel.FindBareThis(value) is { } header)
        {
            deviceObject = header.Native;
        }
        if (deviceObject is null) return false;
        Point(place, deviceObject, Direction.None);
        arguments[argumentCount++] = new Argument { Parameter = parameter, Place = place, Value = value };
        return true;
    }

    /// <summary>A parameter that is an array or a span. The caller sets its length.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal bool TryTakeSequence(KernelParameter parameter, object value, ResidentMemory memory)
    {
        if (argumentCount == MostArguments) return false;
        Point(parameter.Offset, memory.Native, parameter.Direction);
        arguments[argumentCount++] = new Argument { Parameter = parameter, Value = value, IsSequence = true };
        return true;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Point(int place, HybResident* resident, Direction direction) =>
        relocations[relocationCount++] = new HybRelocation
        {
            Place = HybRelocation.InArguments,
            PlaceOffset = place,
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

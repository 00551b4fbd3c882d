using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Finds the host's object for a reference that a kernel stored, and rebuilds it if the kernel made it. It is made on
/// the thread of the launch, and then serves any thread.
/// </summary>
/// <param name="types">Of the satellite.</param>
/// <param name="findSent">The host's object or array that kernels saw at an address, or null.</param>
/// <param name="sentDelegates">The delegates that went to the device.</param>
internal sealed unsafe partial class ReferenceReader(TypeTable types, Func<long, object?> findSent,
    IEnumerable<Delegate> sentDelegates)
{
    // A kernel that allocates nothing can still store a literal, which is in the satellite.
    readonly LaunchHeap heap = LaunchHeap.Current ?? new LaunchHeap(types.IsForGpu);
    readonly bool ownsHeap = LaunchHeap.Current is null;

    SentDelegates? delegates;

    /// <summary>Why <see cref="TryRead"/> last gave false, as a part of a sentence.</summary>
    internal string Obstacle { get; private set; } = "";

    /// <summary>False if the value at <paramref name="device"/> has no form on the host.</summary>
    internal bool TryRead(in Step step, byte* device, out object? value)
    {
        lock (heap)
        {
            try
            {
                value = Read(step, device);
                if (unfilledCount > 0) FillObjects();
                finalizable.Clear();
                return true;
            }
            catch (Exception error)
            {
                Abandon(error.Message);
                // The others are the user's own, from formatting a value.
                if (error is not (NotSupportedException or TypeLoadException)) throw;
                (value, Obstacle) = (null, error.Message.TrimEnd('.'));
                return false;
            }
            finally
            {
                if (ownsHeap) heap.Dispose();
            }
        }
    }

    object? Read(in Step step, byte* device)
    {
        long address = Unsafe.ReadUnaligned<long>(device);
        return step.Kind switch
        {
            StepKind.Delegate => ReadDelegate((HybDelegate*)device),
            _ when address == 0 => null,
            StepKind.Object => ReadObject(address),
            StepKind.Array => ReadArray(step.Type!, (HybArray*)device),
            StepKind.Type => ReadType(address),
            _ => throw new NotSupportedException("the kernel stored a copy of a resident array"),
        };
    }

    Type ReadType(long number) => types.FindNumbered(number)
        ?? throw new NotSupportedException("the kernel stored a value whose type only kernels have");

    Delegate? ReadDelegate(HybDelegate* stored)
    {
        if (stored->Method == 0) return null;
        object? target = stored->Target == 0 ? null : ReadObject(stored->Target);
        Type type = ReadType(stored->Type);
        delegates ??= new SentDelegates(sentDelegates);
        return (types.FindDelegateTarget(stored->Method) is { } method
                ? delegates.FindOrBind(type, target, method, types.ChoosesOverride(stored->Method))
                : null)
            ?? throw new NotSupportedException($"the kernel stored a {type} whose method only kernels have");
    }
}

using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Finds the host's object for a reference that a kernel stored.</summary>
/// <param name="types">Of the satellite.</param>
/// <param name="findSent">The host's object or array that kernels saw at an address, or null.</param>
/// <param name="sentDelegates">The delegates that went to the device.</param>
internal sealed unsafe class ReferenceReader(TypeTable types, Func<long, object?> findSent,
    IEnumerable<Delegate> sentDelegates)
{
    SentDelegates? sent;

    /// <summary>False if the value at <paramref name="device"/> has no form on the host.</summary>
    internal bool TryRead(in Step step, byte* device, out object? value)
    {
        long address = Unsafe.ReadUnaligned<long>(device);
        value = null;
        if (step.Kind == StepKind.Type) return address == 0 || (value = types.FindNumbered(address)) is not null;
        if (address != 0 && (value = findSent(address)) is null) return false;
        if (step.Kind != StepKind.Delegate || ((HybDelegate*)device)->Method == 0) return true;

        if (types.FindDelegateTarget(((HybDelegate*)device)->Method) is not { } method) return false;
        if (types.FindNumbered(((HybDelegate*)device)->Type) is not { } type) return false;
        value = (sent ??= new SentDelegates(sentDelegates)).Find(type, value, method)
            ?? Delegates.Bind(type, value, method);
        return value is not null;
    }
}

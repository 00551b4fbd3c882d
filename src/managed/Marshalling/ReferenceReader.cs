using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Finds the host's object for a reference that a kernel stored, and rebuilds it if the kernel made it. It serves
/// one thread at a time.
/// </summary>
/// <param name="types">Of the satellite.</param>
/// <param name="heap">Of the launch.</param>
/// <param name="findSent">The host's object or array that kernels saw at an address, or null.</param>
/// <param name="sentDelegates">The delegates that went to the device.</param>
internal sealed unsafe partial class ReferenceReader(TypeTable types, LaunchHeap heap, Func<long, object?> findSent,
    IEnumerable<Delegate> sentDelegates)
{
    const MethodImplOptions Hot = MethodImplOptions.AggressiveOptimization;

    [ThreadStatic]
    static bool isInUsersCode;

    SentDelegates? delegates;

    /// <summary>Whether this thread formats or hashes for a launch, which has its turn meanwhile.</summary>
    internal static bool IsInUsersCode => isInUsersCode;

    /// <summary>Why <see cref="TryRead"/> last gave false, as a part of a sentence.</summary>
    internal string? Obstacle { get; private set; }

    /// <summary>
    /// False if the value at <paramref name="device"/> has no form on the host, or leads to something that has none.
    /// In the second case there is a value all the same, with null in that place. It must be stored: a list that grew
    /// would otherwise get its new count and keep its old array.
    /// </summary>
    [MethodImpl(Hot)]
    internal bool TryRead(in Step step, byte* device, out object? value)
    {
        Obstacle = null;
        value = Read(step, device);
        if (unfilledCount > 0) FillObjects();
        return Obstacle is null;
    }

    /// <summary>The same, for the exception that the kernel threw.</summary>
    internal bool TryReadThrown(long address, out object? value) =>
        TryRead(new Step { Kind = StepKind.Object }, (byte*)&address, out value);

    object? Refuse(string reason)
    {
        Obstacle ??= reason;
        return null;
    }

    readonly ref struct UsersCode()
    {
        readonly bool outer = Set(true);

        public void Dispose() => Set(outer);

        static bool Set(bool value)
        {
            (value, isInUsersCode) = (isInUsersCode, value);
            return value;
        }
    }

    // Formatting and hashing run the user's code, and nothing that it throws may keep the rest from coming back.
    object? Refuse(Exception error) =>
        Refuse($"what the kernel stored cannot be rebuilt ({error.GetType()}: {error.Message})");

    [MethodImpl(Hot)]
    object? Read(in Step step, byte* device)
    {
        long address = Unsafe.ReadUnaligned<long>(device);
        try
        {
            return step.Kind switch
            {
                StepKind.Delegate => ReadDelegate((HybDelegate*)device),
                _ when address == 0 => null,
                StepKind.Object => ReadObject(address),
                StepKind.Array => ReadArray(step.Type!, (HybArray*)device),
                StepKind.Type => ReadType(address),
                _ => Refuse("the kernel stored a copy of a resident array"),
            };
        }
        catch (Exception error)
        {
            return Refuse(error);
        }
    }

    Type? ReadType(long number) =>
        types.FindNumbered(number) ?? (Type?)Refuse("the kernel stored a value whose type only kernels have");

    object? ReadDelegate(HybDelegate* stored)
    {
        if (stored->Method < 0) return OpaqueDelegates.Find(stored->Method);
        if (stored->Method == 0 || ReadType(stored->Type) is not { } type) return null;
        MethodInfo? method = types.FindDelegateTarget(stored->Method);
        if (method?.DeclaringType?.BaseType == typeof(InvocationList)) return ReadCombined(stored->Target);
        object? target = null;
        if (stored->Target != 0 && (target = ReadObject(stored->Target)) is null) return null;
        delegates ??= new SentDelegates(sentDelegates);
        return (method is not null
                ? delegates.FindOrBind(type, target, method, types.ChoosesOverride(stored->Method))
                : null)
            ?? Refuse($"the kernel stored a {type} whose method only kernels have");
    }
}

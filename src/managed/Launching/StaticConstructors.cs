using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A class whose static constructor a kernel checks.</summary>
/// <param name="Type">The class.</param>
/// <param name="Offset">Of its state, in the block of statics.</param>
/// <param name="Use">What the kernel may do first.</param>
/// <param name="State">For one launch.</param>
internal sealed record CheckedClass(Type Type, int Offset, ConstructorUse Use,
    ConstructorState State = ConstructorState.IsPending);

/// <summary>The static constructors of one kernel that are not known to have run.</summary>
internal sealed class StaticConstructors(Type[] ahead, CheckedClass[] classes)
{
    // .NET does not tell whether it has initialised a class, so one is pending until some launch has come to it.
    static readonly ReflectionCache<Type, bool> Reached = new();

    /// <summary>Held through a trial, since undoing one would also undo what another has stored.</summary>
    internal readonly object Gate = new();

    internal static void NoteReached(Type type) => Reached[type] = true;

    /// <summary>Whether another launch has come to one of these since <see cref="RunDue"/> gave them.</summary>
    internal static bool AnyIsDue(CheckedClass[] unready) =>
        Array.Exists(unready, each => each.State == ConstructorState.IsPending && Reached.ContainsKey(each.Type));

    /// <summary>
    /// Runs those that need not wait, and returns the classes that are pending or have thrown. All run before any
    /// static is read, since one class's may assign those of another.
    /// </summary>
    internal CheckedClass[] RunDue()
    {
        List<CheckedClass> unready = [];
        foreach (CheckedClass each in classes)
        {
            if (!each.Use.HasFlag(ConstructorUse.RunsAhead) && !Reached.ContainsKey(each.Type)) unready.Add(each);
            else if (Faults.Initialise(each.Type) is not null)
                unready.Add(each with { State = ConstructorState.HasThrown });
        }
        foreach (Type type in ahead) RuntimeHelpers.RunClassConstructor(type.TypeHandle);
        return [.. unready];
    }
}

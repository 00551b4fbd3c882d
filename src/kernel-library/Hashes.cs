using System;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// Hash codes that the .NET runtime makes up, for objects and for structs without a GetHashCode. A kernel's differ from
/// the host's, so the transcoder turns <see cref="Private"/> into a fault if the host may pass a table keyed by them.
/// </summary>
[Replaces("System.Runtime.CompilerServices.RuntimeHelpers")]
static class Hashes
{
    [Native("private_hash")] internal static extern int Private(long bits);

    public static int GetHashCode(object? value) =>
        value is TypeBox<Type> type ? type.GetHashCode() : Private(Identities.Hash(value));
}

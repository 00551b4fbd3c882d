using System;
using System.Collections.Generic;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// Hash codes that the .NET runtime makes up, for objects and for structs without a GetHashCode. A kernel's differ from
/// the host's, so the transcoder turns <see cref="Private"/> into a fault if the host may pass a table keyed by them.
/// </summary>
[Replaces("System.Runtime.CompilerServices.RuntimeHelpers")]
static class Hashes
{
    [Native("hyb::private_hash", Effects.Ordered)] internal static extern int Private(long bits);

    public static int GetHashCode(object? value) => Private(Primitive.AddressOf(value));

    internal static bool RefuseBuffer() =>
        throw new NotSupportedException("An inline array or fixed buffer has no Equals or GetHashCode.");
    internal static int Combine<T>(int hash, T field) => hash * 31 + EqualityComparer<T>.Default.GetHashCode(field!);
    internal static bool AreEqual<T>(T first, T second) => EqualityComparer<T>.Default.Equals(first, second);
}

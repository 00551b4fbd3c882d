using System.Runtime.CompilerServices;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.KernelLibrary;

/// <summary>
/// A kernel has literals and default comparers of its own. In .NET each is one object with any that the host passes.
/// </summary>
static class Identities
{
    // As in hyb::Literal.
    const int LiteralMark = -1;

    internal static bool AreOneLiteral(object? first, object? second) =>
        IsInterned(first) && IsInterned(second) && Unsafe.As<string>(first) == Unsafe.As<string>(second);

    internal static bool AreOneComparer(object? first, object? second) =>
        first is not null && second is not null && Primitive.DefaultComparerId(first) is var id and not 0
            && id == Primitive.DefaultComparerId(second);

    /// <summary>The same for all that are one object in .NET.</summary>
    internal static long Hash(object? value)
    {
        if (value is null) return 0;
        // These get a new box each time that they become objects, so the box's address says nothing.
        if (value is ArrayBox array) return Unsafe.ByteOffset(ref Unsafe.NullRef<byte>(), ref array.At(0));
        if (value is DelegateBox) return Primitive.TypeIdOf(value);
        if (!IsInterned(value))
            return Primitive.DefaultComparerId(value) is var id and not 0 ? id : Primitive.AddressOf(value);
        long hash = 0;
        foreach (char character in Unsafe.As<string>(value)) hash = hash * 31 + character;
        return hash;
    }

    // The mark follows the NUL that ends the characters.
    static bool IsInterned(object? value)
    {
        if (value is not string text) return false;
        ref char first = ref Unsafe.AsRef(in text.GetPinnableReference());
        int mark = Unsafe.Add(ref Unsafe.As<char, int>(ref first), text.Length / 2 + 1);
        return mark == LiteralMark || mark == Primitive.TypeId<InternedString>();
    }
}

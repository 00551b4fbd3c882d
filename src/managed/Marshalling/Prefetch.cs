using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics.X86;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>Asks for memory ahead of its use. No address can fault, so objects need no pinning.</summary>
internal static unsafe class Prefetch
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static void Line(void* address)
    {
        if (Sse.IsSupported) Sse.Prefetch0(address);
    }

    /// <summary>Its header, and the fields that follow.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static void Object(object? value)
    {
        byte* start = (byte*)Unsafe.As<object?, nint>(ref value);
        Line(start - sizeof(int));
        Line(start + 40);
    }
}

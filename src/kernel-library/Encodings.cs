using System;

namespace Hybridizer.KernelLibrary;

[Replaces("System.Text.DecoderFallbackBuffer")]
static class DecoderFallbacks
{
    // .NET lists the bytes in a loop, which would bring its formatting of numbers into every kernel that decodes.
    public static void ThrowLastBytesRecursive(byte[] bytes) =>
        throw new ArgumentException("A decoder's fallback was used while it was in use.", "bytesUnknown");
}

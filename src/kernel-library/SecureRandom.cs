using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

namespace Hybridizer.KernelLibrary;

/// <summary>ChaCha20 (RFC 8439) under the launch's key. No two blocks of a launch have the same counter.</summary>
[Replaces("Interop"), Replaces("System.Security.Cryptography.RandomNumberGeneratorImplementation")]
static unsafe class SecureRandom
{
    const int Words = 16, BlockBytes = Words * sizeof(uint);

    public static void GetCryptographicallySecureRandomBytes(byte* buffer, int length) => GetBytes(buffer, length);

    public static void GetBytes(byte* buffer, int length)
    {
        Span<uint> block = stackalloc uint[Words];
        for (var rest = new Span<byte>(buffer, length); !rest.IsEmpty;)
        {
            int count = Math.Min(rest.Length, BlockBytes);
            MakeBlock(block, KernelEnvironment.RandomKey, Threads.SerialNumber());
            MemoryMarshal.AsBytes(block)[..count].CopyTo(rest);
            rest = rest[count..];
        }
    }

    static void MakeBlock(Span<uint> block, ReadOnlySpan<uint> key, long counter)
    {
        Span<uint> input = stackalloc uint[Words];
        "expand 32-byte k"u8.CopyTo(MemoryMarshal.AsBytes(input));
        key.CopyTo(input[4..]);
        (input[12], input[13], input[14], input[15]) = ((uint)counter, (uint)(counter >> 32), 0, 0);
        input.CopyTo(block);
        for (int round = 0; round < 20; round++)
        {
            // Even rounds mix the columns, and odd ones the diagonals.
            for (int i = 0, slant = round % 2; i < 4; i++)
                Mix(ref block[i], ref block[4 + (i + slant) % 4], ref block[8 + (i + 2 * slant) % 4],
                    ref block[12 + (i + 3 * slant) % 4]);
        }
        for (int i = 0; i < Words; i++) block[i] += input[i];
    }

    static void Mix(ref uint a, ref uint b, ref uint c, ref uint d)
    {
        d = BitOperations.RotateLeft(d ^ (a += b), 16);
        b = BitOperations.RotateLeft(b ^ (c += d), 12);
        d = BitOperations.RotateLeft(d ^ (a += b), 8);
        b = BitOperations.RotateLeft(b ^ (c += d), 7);
    }
}

/// <summary>On Windows, .NET asks COM for it.</summary>
[Replaces("System.Guid")]
static unsafe class RandomGuids
{
    public static Guid NewGuid()
    {
        Guid id;
        var bytes = (byte*)&id;
        SecureRandom.GetBytes(bytes, sizeof(Guid));
        // Version 4, and the variant of RFC 9562.
        bytes[7] = (byte)(bytes[7] & 0x0F | 0x40);
        bytes[8] = (byte)(bytes[8] & 0x3F | 0x80);
        return id;
    }
}

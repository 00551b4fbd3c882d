using System.IO;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A growing piece of an assembly.</summary>
internal sealed class Blob() : BinaryWriter(new MemoryStream())
{
    internal int Length => (int)OutStream.Length;

    internal byte[] ToArray() => ((MemoryStream)OutStream).ToArray();

    internal void Write(Blob other) => ((MemoryStream)other.OutStream).WriteTo(OutStream);

    internal void Write16(params int[] values)
    {
        foreach (int value in values) Write((ushort)value);
    }

    internal void Write32(params int[] values)
    {
        foreach (int value in values) Write(value);
    }

    /// <summary>ECMA-335 II.23.2.</summary>
    internal void WriteCompressed(int value)
    {
        int bytes = value < 0x80 ? 1 : value < 0x4000 ? 2 : 4;
        int mark = bytes == 1 ? 0 : bytes == 2 ? 0x80 << 8 : 0xC0 << 24;
        while (bytes-- > 0) Write((byte)((value | mark) >> (8 * bytes)));
    }

    internal void WriteCounted(byte[] bytes)
    {
        WriteCompressed(bytes.Length);
        Write(bytes);
    }

    internal void Align(int alignment) => Write(new byte[-Length & (alignment - 1)]);
}

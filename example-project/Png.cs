using System.Buffers.Binary;
using System.IO.Compression;

/// <summary>Writes 8-bit RGB pictures, since .NET has no image encoder of its own.</summary>
static class Png
{
    public static void Write(string path, int width, int height, byte[] pixels)
    {
        const byte bitsPerSample = 8, trueColour = 2, noFilter = 0;
        var compressed = new MemoryStream();
        using (var rows = new ZLibStream(compressed, CompressionLevel.Optimal))
        {
            for (int y = 0; y < height; y++)
            {
                rows.WriteByte(noFilter);
                rows.Write(pixels, 3 * width * y, 3 * width);
            }
        }

        using FileStream file = File.Create(path);
        file.Write([0x89, .. "PNG\r\n\u001A\n"u8]);
        WriteChunk(file, [.. "IHDR"u8, .. BigEndian(width), .. BigEndian(height), bitsPerSample, trueColour, 0, 0, 0]);
        WriteChunk(file, [.. "IDAT"u8, .. compressed.ToArray()]);
        WriteChunk(file, [.. "IEND"u8]);
    }

    static void WriteChunk(Stream file, byte[] typeAndData)
    {
        file.Write(BigEndian(typeAndData.Length - 4));
        file.Write(typeAndData);
        file.Write(BigEndian((int)Crc32(typeAndData)));
    }

    static byte[] BigEndian(int value)
    {
        byte[] bytes = new byte[sizeof(int)];
        BinaryPrimitives.WriteInt32BigEndian(bytes, value);
        return bytes;
    }

    static uint Crc32(byte[] bytes)
    {
        uint crc = uint.MaxValue;
        foreach (byte value in bytes)
        {
            crc ^= value;
            for (int bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ ((crc & 1) * 0xEDB88320);
        }
        return ~crc;
    }
}

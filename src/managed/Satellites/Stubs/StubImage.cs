using System;
using System.Text;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>The tables of metadata that a stub has, by their numbers.</summary>
internal enum MetadataTable
{
    Module = 0x00,
    TypeRef = 0x01,
    TypeDef = 0x02,
    MethodDef = 0x06,
    MemberRef = 0x0A,
    CustomAttribute = 0x0C,
    StandAloneSig = 0x11,
    TypeSpec = 0x1B,
    Assembly = 0x20,
    AssemblyRef = 0x23,
    MethodSpec = 0x2B,
}

/// <summary>
/// The file of a <see cref="Stub"/> (ECMA-335 II.24 and II.25). System.Reflection.Metadata could write it, but .NET
/// compiles some 400 methods for that, which would double the time of a program's first launch.
/// </summary>
internal sealed class StubImage
{
    /// <summary>The address of the method's body, which follows the CLI header.</summary>
    internal const int BodyAddress = SectionAddress + CliHeaderSize;

    const int FileAlignment = 0x200, SectionAddress = 0x2000, CliHeaderSize = 72;

    // Below this, every index of a row has 16 bits. Indices of heaps are declared to have 32.
    const int RowLimit = 1 << 11;

    readonly Blob strings = new(), blobs = new();
    readonly Blob?[] tables = new Blob?[64];
    readonly int[] rowCounts = new int[64];

    // Index 0 of each heap is the empty entry.
    internal StubImage()
    {
        strings.Write((byte)0);
        blobs.Write((byte)0);
    }

    /// <summary>A coded index (II.24.2.6), whose tag tells the table.</summary>
    internal static int Coded(int token, int tag, int tagBits) => (token & 0xFFFFFF) << tagBits | tag;

    /// <summary>Returns where the caller writes the columns.</summary>
    internal Blob AddRow(MetadataTable table, out int token)
    {
        int row = ++rowCounts[(int)table];
        if (row == RowLimit)
            throw new NotSupportedException($"A kernel's parameters must name fewer than {RowLimit} types.");
        token = (int)table << 24 | row;
        return tables[(int)table] ??= new Blob();
    }

    internal int Add(string text)
    {
        int index = strings.Length;
        strings.Write(Encoding.UTF8.GetBytes(text + '\0'));
        return index;
    }

    internal int Add(Blob blob)
    {
        int index = blobs.Length;
        blobs.WriteCounted(blob.ToArray());
        return index;
    }

    internal byte[] ToFile(Blob body)
    {
        const int RuntimeVersion = 2 | 5 << 16, IlOnly = 1;
        body.Align(4);
        Blob metadata = WriteMetadata(), section = new();
        section.Write32(CliHeaderSize, RuntimeVersion, BodyAddress + body.Length, metadata.Length, IlOnly);
        section.Write(new byte[CliHeaderSize - section.Length]);
        section.Write(body);
        section.Write(metadata);
        section.Align(FileAlignment);

        Blob file = WriteHeaders(section.Length);
        file.Write(section);
        return file.ToArray();
    }

    static Blob WriteHeaders(int sectionSize)
    {
        const int PeOffset = 0x40, AnyMachine = 0x14C, OptionalHeaderSize = 224, Library = 0x2002, Pe32 = 0x10B;
        const int ImageBase = 0x400000, Console = 3, Directories = 16, CliDirectory = 14, ReadableCode = 0x60000020;
        int imageSize = SectionAddress + (sectionSize + SectionAddress - 1) / SectionAddress * SectionAddress;
        var file = new Blob();
        file.Write("MZ"u8);
        file.Write(new byte[PeOffset - 6]);
        file.Write32(PeOffset);
        // II.25.2.2: the file header, with one section.
        file.Write("PE\0\0"u8);
        file.Write16(AnyMachine, 1, 0, 0, 0, 0, 0, 0, OptionalHeaderSize, Library);
        // II.25.2.3: the optional header, without an entry point or imports.
        file.Write32(Pe32, sectionSize, 0, 0, 0, SectionAddress, 0);
        file.Write32(ImageBase, SectionAddress, FileAlignment, 4, 0, 4, 0, imageSize, FileAlignment, 0, Console);
        file.Write32(0, 0, 0, 0, 0, Directories);
        file.Write(new byte[8 * CliDirectory]);
        file.Write32(SectionAddress, CliHeaderSize, 0, 0);
        // II.25.3: the section's header.
        file.Write(".text\0\0\0"u8);
        file.Write32(sectionSize, SectionAddress, sectionSize, FileAlignment, 0, 0, 0, ReadableCode);
        file.Align(FileAlignment);
        return file;
    }

    // II.24.2.1 and II.24.2.2.
    Blob WriteMetadata()
    {
        const int Version = 1 | 1 << 16, RootSize = 96;
        Blob root = new(), guids = new();
        guids.Write(Guid.NewGuid().ToByteArray());
        Blob[] streams = [WriteTables(), strings, blobs, guids];
        string[] names = ["#~", "#Strings", "#Blob", "#GUID"];
        root.Write("BSJB"u8);
        root.Write32(Version, 0, 12);
        root.Write("v4.0.30319\0\0"u8);
        root.Write16(0, streams.Length);
        for (int index = 0, offset = RootSize; index < streams.Length; offset += streams[index++].Length)
        {
            streams[index].Align(4);
            root.Write32(offset, streams[index].Length);
            root.Write(Encoding.UTF8.GetBytes(names[index] + '\0'));
            root.Align(4);
        }
        foreach (Blob stream in streams) root.Write(stream);
        return root;
    }

    // II.24.2.6.
    Blob WriteTables()
    {
        const int Version = 2, WideHeaps = 7 << 16, Reserved = 1 << 24;
        Blob stream = new(), counts = new(), rows = new();
        long present = 0;
        for (int number = 0; number < tables.Length; number++)
        {
            if (tables[number] is not { } table) continue;
            present |= 1L << number;
            counts.Write(rowCounts[number]);
            rows.Write(table);
        }
        stream.Write32(0, Version | WideHeaps | Reserved);
        stream.Write(present);
        stream.Write(1L << (int)MetadataTable.CustomAttribute); // those that are sorted
        stream.Write(counts);
        stream.Write(rows);
        return stream;
    }
}

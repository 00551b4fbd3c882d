// Usage: Retarget LIBRARY COPY
// Makes the assembly that .NET Standard projects compile against: the library, with each of its references renamed to
// netstandard 2.0. Programs still load the real one. A member that needs a newer type is an error only where it is used.
using System;
using System.Buffers.Binary;
using System.IO;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

byte[] bytes = File.ReadAllBytes(args[0]);
using var image = new PEReader(new MemoryStream([.. bytes]));
MetadataReader reader = image.GetMetadataReader();
Span<byte> metadata = bytes.AsSpan(image.PEHeaders.MetadataStartOffset);

// No heap can grow, so the new name takes the place of the module's, which a compiler does not need.
int name = MetadataTokens.GetHeapOffset(reader.GetModuleDefinition().Name);
"netstandard\0"u8.CopyTo(metadata[(reader.GetHeapMetadataOffset(HeapIndex.String) + name)..]);
int nameSize = reader.GetHeapSize(HeapIndex.String) > ushort.MaxValue ? 4 : 2;
int blobSize = reader.GetHeapSize(HeapIndex.Blob) > ushort.MaxValue ? 4 : 2;

// A row is four 16-bit numbers, 32 bits of flags, the key's token and the name (ECMA-335 II.22.5).
Span<byte> row = metadata[reader.GetTableMetadataOffset(TableIndex.AssemblyRef)..];
foreach (AssemblyReferenceHandle reference in reader.AssemblyReferences)
{
    int token = MetadataTokens.GetHeapOffset(reader.GetAssemblyReference(reference).PublicKeyOrToken);
    Convert.FromHexString("CC7B13FFCD2DDD51").CopyTo(metadata[(reader.GetHeapMetadataOffset(HeapIndex.Blob) + token + 1)..]);
    BinaryPrimitives.WriteInt64LittleEndian(row, 2);
    BitConverter.GetBytes(name).AsSpan(0, nameSize).CopyTo(row[(12 + blobSize)..]);
    row = row[reader.GetTableRowSize(TableIndex.AssemblyRef)..];
}
File.WriteAllBytes(args[1], bytes);

using System;
using System.IO;
using System.Text;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Streams over memory, with .NET's readers and writers.
public class MemoryStreams : Case
{
    static readonly byte[] Lines = Encoding.UTF8.GetBytes("\uFEFFfirst\r\nsécond\nlast");

    static byte[] Write(int i)
    {
        using var stream = new MemoryStream();
        using (var writer = new BinaryWriter(stream, Encoding.UTF8, leaveOpen: true))
        {
            writer.Write(i * 0.5);
            writer.Write7BitEncodedInt(i * 1000);
            writer.Write(i % 2 == 0 ? "even" : "ödd");
        }
        new MemoryStream(Lines).CopyTo(stream, 16);
        return stream.ToArray();
    }

    static long Read(byte[] bytes)
    {
        using var reader = new BinaryReader(new MemoryStream(bytes, writable: false));
        long digest = (long)reader.ReadDouble() + reader.Read7BitEncodedInt() + reader.ReadString()[0];
        using var text = new StreamReader(reader.BaseStream);
        while (text.ReadLine() is { } line) digest = digest * 31 + line[1] + line.Length;
        return digest + new StringReader("a\nbc").ReadLine()!.Length;
    }

    [EntryPoint]
    public static void Run(long[] results) => Parallel.For(0, results.Length, i => results[i] = Read(Write(i)));

    [EntryPoint]
    public static void Exchange(Stream source, MemoryStream target)
    {
        var reader = new BinaryReader(source);
        target.WriteByte((byte)reader.ReadInt16());
        target.WriteByte(reader.ReadByte());
    }

    public override void Check(HybRunner runner)
    {
        long[] want = new long[40], got = new long[40];
        Run(want);
        runner.Bind(Run)(got);
        Expect.Same(want, got);

        MemoryStream source = new([7, 0, 8, 9, 0]), target = new();
        runner.Bind(Exchange)(source, target);
        Expect.Throws<EndOfStreamException>(() => runner.Bind(Exchange)(source, target));
        Expect.Same<byte>([7, 8, 9], target.ToArray());
        Expect.Same(5, source.Position);
    }
}

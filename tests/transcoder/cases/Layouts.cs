// Code that is known to leave a field for memory that .NET has elsewhere is refused, and other such code is not.
// says: steps from one field to another of 'Particle'
// says: looks at the bytes of 'Row'
using System.Runtime.CompilerServices;

class Particle
{
    public float X, Y;
    public int Id;
    public float Mass;
}

[StructLayout(LayoutKind.Sequential)]
class Header
{
    public short Kind;
    public int Length;
}

[StructLayout(LayoutKind.Sequential, Pack = 1)]
class Packet
{
    public byte Kind;
    public int Length, Sum;
}

[StructLayout(LayoutKind.Sequential)]
class Labelled
{
    public short Kind;
    public int Length;
    public string Name;
}

struct Row
{
    public int Count;
    public int[] Items;
    public int First, Second;
}

struct Wrapper
{
    public Row Row;
}

static unsafe class Kernels
{
    [EntryPoint]
    static void Classes(Particle particle, Header header, Packet packet, Labelled labelled, long[] results, int step)
    {
        results[0] = (long)Unsafe.Add(ref particle.X, 1);
        results[1] = (long)Unsafe.Add(ref particle.X, 3); // error HYB0114
        results[2] = (long)Unsafe.Subtract(ref particle.X, 1); // error HYB0114
        results[3] = (long)MemoryMarshal.CreateSpan(ref particle.X, 2)[step];
        results[4] = (long)MemoryMarshal.CreateSpan(ref particle.X, 4)[step]; // error HYB0114
        results[5] = Unsafe.As<float, long>(ref particle.Y); // error HYB0114
        results[6] = Unsafe.ByteOffset(ref particle.X, ref particle.Y);
        results[7] = Unsafe.ByteOffset(ref particle.X, ref particle.Mass); // error HYB0114
        fixed (short* start = &header.Kind) results[8] = ((int*)start)[1];
        fixed (short* start = &labelled.Kind) results[9] = ((int*)start)[1]; // error HYB0114
        fixed (byte* start = &packet.Kind) results[10] = start[step]; // error HYB0114
        results[11] = Unsafe.Add(ref packet.Length, 1);
    }

    [EntryPoint]
    static void Structs(Row[] rows, long[] results, int step)
    {
        results[0] = Unsafe.Add(ref rows[0].First, 1);
        results[1] = Unsafe.Add(ref rows[0].Count, 1); // error HYB0114
        results[2] = Unsafe.Add(ref Unsafe.As<Row, int>(ref rows[0]), step); // error HYB0114
        results[3] = Unsafe.As<Row, Wrapper>(ref rows[0]).Row.Count;
        results[4] = Unsafe.ByteOffset(ref rows[0].Count, ref rows[step].First); // error HYB0114
        results[5] = Unsafe.AreSame(ref rows[0], ref rows[step]) ? 1 : 0;
        results[6] = Unsafe.ByteOffset(ref rows[0].First, ref Unsafe.Add(ref rows[0].First, step));
    }
}

using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

public static unsafe class Kernels
{
    class Animal;

    class Cage<T> : Animal;

    class Refusal<T> : Exception;

    [IntrinsicFunction("__trap")]
    static void Trap() { }

    // `bytes` and `tail` overlap only through `words`, which is better aligned than the start of either.
    [EntryPoint]
    public static void Overlap(Span<byte> tail, Span<byte> bytes, Span<long> words, Span<byte> before,
        out long misaligned)
    {
        bytes[5] = 1;
        words[0] += 0x0200000000000001;
        tail[2] = (byte)(tail[1] + bytes[5]);
        before[2] = 9;
        misaligned = (long)Unsafe.AsPointer(ref words[0]) % sizeof(long);
    }

    [EntryPoint]
    public static void Distance(Span<int> whole, Span<int> empty, out long bytes) =>
        bytes = Unsafe.ByteOffset(ref whole[0], ref MemoryMarshal.GetReference(empty));

    [EntryPoint]
    public static void Fault(int kind, int[] values)
    {
        Animal animal = values[0] == 0 ? new Animal() : new Cage<int[,]>();
        switch (kind)
        {
            case 0: values[values.Length] = 1; break;
            case 1: values[0] = (values[0] == 0 ? null : values)![0]; break;
            case 2: values[0] = 1 / values[0]; break;
            case 3: values[0] = checked(int.MinValue - (values[0] + 1)); break;
            case 4: values[0] = (Cage<int[,]>)animal == null ? 1 : 2; break;
            case 5: throw new ArgumentException("Is it négatif?");
            case 6: throw new FormatException("no full stop");
            case 7: throw new Refusal<KeyValuePair<int, long[]>>();
            case 8: Trap(); break;
        }
    }
}

// Pointers, buffers, statics and arithmetic.
[System.Runtime.CompilerServices.InlineArray(4)]
struct Quad
{
    float element;
}

[StructLayout(LayoutKind.Sequential, Pack = 2)]
unsafe struct Record
{
    public byte Tag;
    public fixed short Values[3];
    public Quad Weights;
}

static unsafe class Memory
{
    [ConstantMemory] static readonly float[] Taps = [0.25f, 0.5f, 0.25f];
    [SharedMemory] static readonly int[] Tile = new int[8];
    static volatile int flag;

    [EntryPoint]
    static void Run(Record[] records, ulong[] results, ref double total)
    {
        int* scratch = stackalloc int[4];
        long[] steps = [1, 2, 3, 4];
        for (uint i = 0; i < results.Length; i++)
        {
            fixed (Record* record = &records[i])
                scratch[i & 3] = checked(record->Values[i % 3] * (sbyte)record->Tag) << sizeof(Record);
            total -= records[i].Weights[1] / Taps[threadIdx.x] + results[i];
            results[i] = (ulong)(~steps[*scratch] >> Tile[flag]);
        }
        records[0] = default;
        Interlocked.Add(ref Tile[0], (int)total);
    }
}

// emits: uint8_t padding_1_;
// emits: uint16_t padding_2_;
// emits: uint32_t padding_4_;
// emits: uint16_t padding_22_;

public struct Sparse
{
    public byte Mark;
    public double Weight;
    public int Count;
    public short Rank;
}

public static class Kernels
{
    [EntryPoint]
    public static void Copy(Sparse[] items) => items[0] = items[1];
}

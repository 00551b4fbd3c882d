// Features of Hybridizer 3 that have no translation compile, and are errors only where a result could change.
// says: cannot call 'VectorUnit.get_ID'
// says: cannot launch 'Kernels.Child' as a grid of its own
// says: not what its MarshalTo writes
// says: 'Box' is not laid out as its [IntrinsicType]
// says: would see no macro for 'Width'
[IntrinsicInclude("mine.cuh")]
class Header
{
    [HybridConstant(IsDefine = true, Symbol = "WIDTH")] public static int Width = 4;
    [IntrinsicFunction("scale")] public static int Scale(int value) => value;
}

class Custom : ICustomMarshalled
{
    public int Value;
    public void MarshalTo(System.IO.BinaryWriter bw, HybridizerFlavor flavor) => bw.Write(-Value);
    public void UnmarshalFrom(System.IO.BinaryReader br, HybridizerFlavor flavor) => Value = -br.ReadInt32();
}

[IntrinsicType("box", HandleAsValueType = true)]
class Box
{
    public int Side;
    [IntrinsicFunction("area", IsMember = true)] public int Area() => Side * Side;
}

class Kernels
{
    [CUDADynamicParallelism(4, 1, 1, 32, 1, 1)] static void Child(int[] values) => values[threadIdx.x] = 1;
    [IntrinsicFunction("inspect")] static int Inspect(Custom custom) => 0;

    [EntryPoint]
    static void Harmless(Custom custom) => custom.Value += Header.Width;

    [EntryPoint]
    static void Run(int[] values, Custom custom, Box box)
    {
        values[0] = VectorUnit.ID; // error HYB0113
        Child(values); // error HYB0113
        values[1] = Inspect(custom); // error HYB0113
        values[3] = box.Area(); // error HYB0113
        values[2] = Header.Scale(1); // error HYB0113
    }
}

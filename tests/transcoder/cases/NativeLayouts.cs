// emits: static_assert(sizeof(float2) == 8, "HYB0303: Kernels.Pair has 8 bytes in C#
// emits: static_assert(alignof(float2) <= 4, "HYB0303: this Kernels.Pair is aligned to 4 bytes in C#
// emits: static_assert(alignof(float4) <= 8,
// never: sizeof(float4) == 16, "
// never: sizeof(Opaque)
unsafe class Kernels
{
    [IntrinsicType("float2")] record struct Pair(float X, float Y);
    [IntrinsicType("Opaque")] struct Handle;

    struct Tagged { public int Tag; public Pair Value; }
    struct Weighted { public float4 Colour; public double Weight; }

    [IntrinsicFunction("turn")] static extern void Turn(ref Pair pair);
    [IntrinsicFunction("shade")] static extern void Shade(ref float4 colour, Handle* handle);

    [EntryPoint]
    static void Run(Tagged[] tagged, Weighted[] weighted, nint handle)
    {
        Turn(ref tagged[0].Value);
        Shade(ref weighted[1].Colour, (Handle*)handle);
    }
}

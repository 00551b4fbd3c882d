using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.KernelLibrary;

// .NET computes a Half as a float, so its conversions and comparisons are all that needs the hardware.
[Replaces("System.Half")]
static class Halves
{
    [Native("half_from_float")] static extern ushort Round(double value);

    public static void Constructor(ref Half half, ushort bits) => half = Unsafe.BitCast<ushort, Half>(bits);

    public static float op_Explicit(Half value) => HalfBits.ToSingle(Unsafe.BitCast<Half, ushort>(value));
    public static Half op_Explicit(float value) => Unsafe.BitCast<ushort, Half>(HalfBits.FromSingle(value));
    public static Half op_Explicit(double value) => Unsafe.BitCast<ushort, Half>(Round(value));

    public static bool op_Equality(Half left, Half right) => (float)left == (float)right;
    public static bool op_LessThan(Half left, Half right) => (float)left < (float)right;
    public static bool op_LessThanOrEqual(Half left, Half right) => (float)left <= (float)right;
}

// C# cannot overload by the result alone.
[Replaces("System.Half")]
static class WideHalves
{
    public static double op_Explicit(Half value) => (float)value;
}

[Replaces("Hybridizer.Runtime.CUDAImports.BFloat16Bits")]
static class BFloat16s
{
    [Native("bfloat16_from_float")] static extern ushort Round(float value);

    public static ushort FromSingle(float value) =>
        Primitive.IsGpu() ? Round(value) : Runtime.CUDAImports.BFloat16Bits.FromSingle(value);
}

using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// CUDA's vector types have CUDA's sizes and work on each component.
public class VectorTypes : Case
{
    [EntryPoint]
    public static void Combine(float2[] two, float3[] three, float4[] four, int2[] whole, uchar4[] bytes,
        double2[] wide, float4 scale) => Parallel.For(0, 1, i =>
    {
        two[i] = 1 - two[i] * float2.make_float2(2, 3);
        three[i] = three[i] * three[i] / float3.make_float3(1, 2, 4) + 1;
        four[i] = 12 / four[i] - scale;
        four[i].w += 100;
        whole[i] = -whole[i] / 2 + int2.make_int2(10, 20);
        bytes[i] = bytes[i] * 2 + new uchar4(1, 1, 1, 255);
        wide[i] *= 0.5;
    });

    [IntrinsicFunction("make_ulong3")]
    static ulong3 Make(ulong x, ulong y, ulong z) => default;

    [EntryPoint]
    public static void Widths(ref char3 bytes, ref short3 shorts, ref ulong3 wide)
    {
        bytes *= 2;
        shorts = 1 - shorts;
        wide += Make(1, 2, ulong.MaxValue);
    }

    public override void Check(HybRunner runner)
    {
        Expect.Same([8, 12, 16, 8, 4], new[]
        {
            Unsafe.SizeOf<float2>(), Unsafe.SizeOf<float3>(), Unsafe.SizeOf<float4>(), Unsafe.SizeOf<int2>(),
            Unsafe.SizeOf<uchar4>(),
        }, "sizes");
        float2[] two = [new(1, 2)];
        float3[] three = [new() { x = 1, y = 2, z = 6 }];
        float4[] four = [new(1, 2, 3, 4)];
        int2[] whole = [new(7, -9)];
        uchar4[] bytes = [new(1, 2, 200, 1)];
        double2[] wide = [new(1, 3)];
        runner.Bind(Combine)(two, three, four, whole, bytes, wide, new float4(1));
        Expect.Same(new float2(-1, -5), two[0], "float2");
        Expect.Same(new float3(2, 3, 10), three[0], "float3");
        Expect.Same(new float4(11, 5, 3, 102), four[0], "float4");
        Expect.Same(new int2(7, 24), whole[0], "int2");
        Expect.Same(new uchar4(3, 5, 145, 1), bytes[0], "uchar4");
        Expect.Same(new double2(0.5, 1.5), wide[0], "double2");

        (char3 signed, short3 shorts, ulong3 longs) = (new(-1, 2, 100), new(1, 2, short.MinValue), new(5));
        runner.Bind(Widths)(ref signed, ref shorts, ref longs);
        Expect.Same((new char3(-2, 4, -56), new short3(0, -1, -32767), new ulong3(6, 7, 4)), (signed, shorts, longs));
    }
}

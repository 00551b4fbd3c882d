#pragma warning disable CS1591 // The summary of a type says all that there is to say of its members.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>CUDA's int2. Operators work on each component.</summary>
[IntrinsicType("int2")]
public struct int2(int x, int y)
{
    public int x = x, y = y;

    public int2(int all) : this(all, all) { }
    public static int2 make_int2(int x, int y) => new(x, y);

    public static int2 operator +(int2 a, int2 b) => new(a.x + b.x, a.y + b.y);
    public static int2 operator +(int2 a, int b) => a + new int2(b);
    public static int2 operator +(int a, int2 b) => new int2(a) + b;
    public static int2 operator -(int2 a, int2 b) => new(a.x - b.x, a.y - b.y);
    public static int2 operator -(int2 a, int b) => a - new int2(b);
    public static int2 operator -(int a, int2 b) => new int2(a) - b;
    public static int2 operator *(int2 a, int2 b) => new(a.x * b.x, a.y * b.y);
    public static int2 operator *(int2 a, int b) => a * new int2(b);
    public static int2 operator *(int a, int2 b) => new int2(a) * b;
    public static int2 operator /(int2 a, int2 b) => new(a.x / b.x, a.y / b.y);
    public static int2 operator /(int2 a, int b) => a / new int2(b);
    public static int2 operator /(int a, int2 b) => new int2(a) / b;
    public static int2 operator -(int2 a) => new(-a.x, -a.y);
}

/// <summary>CUDA's int3. Operators work on each component.</summary>
[IntrinsicType("int3")]
public struct int3(int x, int y, int z)
{
    public int x = x, y = y, z = z;

    public int3(int all) : this(all, all, all) { }
    public static int3 make_int3(int x, int y, int z) => new(x, y, z);

    public static int3 operator +(int3 a, int3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
    public static int3 operator +(int3 a, int b) => a + new int3(b);
    public static int3 operator +(int a, int3 b) => new int3(a) + b;
    public static int3 operator -(int3 a, int3 b) => new(a.x - b.x, a.y - b.y, a.z - b.z);
    public static int3 operator -(int3 a, int b) => a - new int3(b);
    public static int3 operator -(int a, int3 b) => new int3(a) - b;
    public static int3 operator *(int3 a, int3 b) => new(a.x * b.x, a.y * b.y, a.z * b.z);
    public static int3 operator *(int3 a, int b) => a * new int3(b);
    public static int3 operator *(int a, int3 b) => new int3(a) * b;
    public static int3 operator /(int3 a, int3 b) => new(a.x / b.x, a.y / b.y, a.z / b.z);
    public static int3 operator /(int3 a, int b) => a / new int3(b);
    public static int3 operator /(int a, int3 b) => new int3(a) / b;
    public static int3 operator -(int3 a) => new(-a.x, -a.y, -a.z);
}

/// <summary>CUDA's int4. Operators work on each component.</summary>
[IntrinsicType("int4")]
public struct int4(int x, int y, int z, int w)
{
    public int x = x, y = y, z = z, w = w;

    public int4(int all) : this(all, all, all, all) { }
    public static int4 make_int4(int x, int y, int z, int w) => new(x, y, z, w);

    public static int4 operator +(int4 a, int4 b) => new(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    public static int4 operator +(int4 a, int b) => a + new int4(b);
    public static int4 operator +(int a, int4 b) => new int4(a) + b;
    public static int4 operator -(int4 a, int4 b) => new(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
    public static int4 operator -(int4 a, int b) => a - new int4(b);
    public static int4 operator -(int a, int4 b) => new int4(a) - b;
    public static int4 operator *(int4 a, int4 b) => new(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
    public static int4 operator *(int4 a, int b) => a * new int4(b);
    public static int4 operator *(int a, int4 b) => new int4(a) * b;
    public static int4 operator /(int4 a, int4 b) => new(a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w);
    public static int4 operator /(int4 a, int b) => a / new int4(b);
    public static int4 operator /(int a, int4 b) => new int4(a) / b;
    public static int4 operator -(int4 a) => new(-a.x, -a.y, -a.z, -a.w);
}

/// <summary>CUDA's uint2. Operators work on each component.</summary>
[IntrinsicType("uint2")]
public struct uint2(uint x, uint y)
{
    public uint x = x, y = y;

    public uint2(uint all) : this(all, all) { }
    public static uint2 make_uint2(uint x, uint y) => new(x, y);

    public static uint2 operator +(uint2 a, uint2 b) => new(a.x + b.x, a.y + b.y);
    public static uint2 operator +(uint2 a, uint b) => a + new uint2(b);
    public static uint2 operator +(uint a, uint2 b) => new uint2(a) + b;
    public static uint2 operator -(uint2 a, uint2 b) => new(a.x - b.x, a.y - b.y);
    public static uint2 operator -(uint2 a, uint b) => a - new uint2(b);
    public static uint2 operator -(uint a, uint2 b) => new uint2(a) - b;
    public static uint2 operator *(uint2 a, uint2 b) => new(a.x * b.x, a.y * b.y);
    public static uint2 operator *(uint2 a, uint b) => a * new uint2(b);
    public static uint2 operator *(uint a, uint2 b) => new uint2(a) * b;
    public static uint2 operator /(uint2 a, uint2 b) => new(a.x / b.x, a.y / b.y);
    public static uint2 operator /(uint2 a, uint b) => a / new uint2(b);
    public static uint2 operator /(uint a, uint2 b) => new uint2(a) / b;
}

/// <summary>CUDA's uint3. Operators work on each component.</summary>
[IntrinsicType("uint3")]
public struct uint3(uint x, uint y, uint z)
{
    public uint x = x, y = y, z = z;

    public uint3(uint all) : this(all, all, all) { }
    public static uint3 make_uint3(uint x, uint y, uint z) => new(x, y, z);

    public static uint3 operator +(uint3 a, uint3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
    public static uint3 operator +(uint3 a, uint b) => a + new uint3(b);
    public static uint3 operator +(uint a, uint3 b) => new uint3(a) + b;
    public static uint3 operator -(uint3 a, uint3 b) => new(a.x - b.x, a.y - b.y, a.z - b.z);
    public static uint3 operator -(uint3 a, uint b) => a - new uint3(b);
    public static uint3 operator -(uint a, uint3 b) => new uint3(a) - b;
    public static uint3 operator *(uint3 a, uint3 b) => new(a.x * b.x, a.y * b.y, a.z * b.z);
    public static uint3 operator *(uint3 a, uint b) => a * new uint3(b);
    public static uint3 operator *(uint a, uint3 b) => new uint3(a) * b;
    public static uint3 operator /(uint3 a, uint3 b) => new(a.x / b.x, a.y / b.y, a.z / b.z);
    public static uint3 operator /(uint3 a, uint b) => a / new uint3(b);
    public static uint3 operator /(uint a, uint3 b) => new uint3(a) / b;
}

/// <summary>CUDA's uint4. Operators work on each component.</summary>
[IntrinsicType("uint4")]
public struct uint4(uint x, uint y, uint z, uint w)
{
    public uint x = x, y = y, z = z, w = w;

    public uint4(uint all) : this(all, all, all, all) { }
    public static uint4 make_uint4(uint x, uint y, uint z, uint w) => new(x, y, z, w);

    public static uint4 operator +(uint4 a, uint4 b) => new(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    public static uint4 operator +(uint4 a, uint b) => a + new uint4(b);
    public static uint4 operator +(uint a, uint4 b) => new uint4(a) + b;
    public static uint4 operator -(uint4 a, uint4 b) => new(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
    public static uint4 operator -(uint4 a, uint b) => a - new uint4(b);
    public static uint4 operator -(uint a, uint4 b) => new uint4(a) - b;
    public static uint4 operator *(uint4 a, uint4 b) => new(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
    public static uint4 operator *(uint4 a, uint b) => a * new uint4(b);
    public static uint4 operator *(uint a, uint4 b) => new uint4(a) * b;
    public static uint4 operator /(uint4 a, uint4 b) => new(a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w);
    public static uint4 operator /(uint4 a, uint b) => a / new uint4(b);
    public static uint4 operator /(uint a, uint4 b) => new uint4(a) / b;
}

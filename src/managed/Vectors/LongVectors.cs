#pragma warning disable CS1591 // The summary of a type says all that there is to say of its members.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>CUDA's long2. Operators work on each component.</summary>
[IntrinsicType("long2")]
public struct long2(long x, long y)
{
    public long x = x, y = y;

    public long2(long all) : this(all, all) { }
    public static long2 make_long2(long x, long y) => new(x, y);

    public static long2 operator +(long2 a, long2 b) => new(a.x + b.x, a.y + b.y);
    public static long2 operator +(long2 a, long b) => a + new long2(b);
    public static long2 operator +(long a, long2 b) => new long2(a) + b;
    public static long2 operator -(long2 a, long2 b) => new(a.x - b.x, a.y - b.y);
    public static long2 operator -(long2 a, long b) => a - new long2(b);
    public static long2 operator -(long a, long2 b) => new long2(a) - b;
    public static long2 operator *(long2 a, long2 b) => new(a.x * b.x, a.y * b.y);
    public static long2 operator *(long2 a, long b) => a * new long2(b);
    public static long2 operator *(long a, long2 b) => new long2(a) * b;
    public static long2 operator /(long2 a, long2 b) => new(a.x / b.x, a.y / b.y);
    public static long2 operator /(long2 a, long b) => a / new long2(b);
    public static long2 operator /(long a, long2 b) => new long2(a) / b;
    public static long2 operator -(long2 a) => new(-a.x, -a.y);
}

/// <summary>CUDA's long3. Operators work on each component.</summary>
[IntrinsicType("long3")]
public struct long3(long x, long y, long z)
{
    public long x = x, y = y, z = z;

    public long3(long all) : this(all, all, all) { }
    public static long3 make_long3(long x, long y, long z) => new(x, y, z);

    public static long3 operator +(long3 a, long3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
    public static long3 operator +(long3 a, long b) => a + new long3(b);
    public static long3 operator +(long a, long3 b) => new long3(a) + b;
    public static long3 operator -(long3 a, long3 b) => new(a.x - b.x, a.y - b.y, a.z - b.z);
    public static long3 operator -(long3 a, long b) => a - new long3(b);
    public static long3 operator -(long a, long3 b) => new long3(a) - b;
    public static long3 operator *(long3 a, long3 b) => new(a.x * b.x, a.y * b.y, a.z * b.z);
    public static long3 operator *(long3 a, long b) => a * new long3(b);
    public static long3 operator *(long a, long3 b) => new long3(a) * b;
    public static long3 operator /(long3 a, long3 b) => new(a.x / b.x, a.y / b.y, a.z / b.z);
    public static long3 operator /(long3 a, long b) => a / new long3(b);
    public static long3 operator /(long a, long3 b) => new long3(a) / b;
    public static long3 operator -(long3 a) => new(-a.x, -a.y, -a.z);
}

/// <summary>CUDA's long4. Operators work on each component.</summary>
[IntrinsicType("long4")]
public struct long4(long x, long y, long z, long w)
{
    public long x = x, y = y, z = z, w = w;

    public long4(long all) : this(all, all, all, all) { }
    public static long4 make_long4(long x, long y, long z, long w) => new(x, y, z, w);

    public static long4 operator +(long4 a, long4 b) => new(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    public static long4 operator +(long4 a, long b) => a + new long4(b);
    public static long4 operator +(long a, long4 b) => new long4(a) + b;
    public static long4 operator -(long4 a, long4 b) => new(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
    public static long4 operator -(long4 a, long b) => a - new long4(b);
    public static long4 operator -(long a, long4 b) => new long4(a) - b;
    public static long4 operator *(long4 a, long4 b) => new(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
    public static long4 operator *(long4 a, long b) => a * new long4(b);
    public static long4 operator *(long a, long4 b) => new long4(a) * b;
    public static long4 operator /(long4 a, long4 b) => new(a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w);
    public static long4 operator /(long4 a, long b) => a / new long4(b);
    public static long4 operator /(long a, long4 b) => new long4(a) / b;
    public static long4 operator -(long4 a) => new(-a.x, -a.y, -a.z, -a.w);
}

/// <summary>CUDA's ulong2. Operators work on each component.</summary>
[IntrinsicType("ulong2")]
public struct ulong2(ulong x, ulong y)
{
    public ulong x = x, y = y;

    public ulong2(ulong all) : this(all, all) { }
    public static ulong2 make_ulong2(ulong x, ulong y) => new(x, y);

    public static ulong2 operator +(ulong2 a, ulong2 b) => new(a.x + b.x, a.y + b.y);
    public static ulong2 operator +(ulong2 a, ulong b) => a + new ulong2(b);
    public static ulong2 operator +(ulong a, ulong2 b) => new ulong2(a) + b;
    public static ulong2 operator -(ulong2 a, ulong2 b) => new(a.x - b.x, a.y - b.y);
    public static ulong2 operator -(ulong2 a, ulong b) => a - new ulong2(b);
    public static ulong2 operator -(ulong a, ulong2 b) => new ulong2(a) - b;
    public static ulong2 operator *(ulong2 a, ulong2 b) => new(a.x * b.x, a.y * b.y);
    public static ulong2 operator *(ulong2 a, ulong b) => a * new ulong2(b);
    public static ulong2 operator *(ulong a, ulong2 b) => new ulong2(a) * b;
    public static ulong2 operator /(ulong2 a, ulong2 b) => new(a.x / b.x, a.y / b.y);
    public static ulong2 operator /(ulong2 a, ulong b) => a / new ulong2(b);
    public static ulong2 operator /(ulong a, ulong2 b) => new ulong2(a) / b;
}

/// <summary>CUDA's ulong3. Operators work on each component.</summary>
[IntrinsicType("ulong3")]
public struct ulong3(ulong x, ulong y, ulong z)
{
    public ulong x = x, y = y, z = z;

    public ulong3(ulong all) : this(all, all, all) { }
    public static ulong3 make_ulong3(ulong x, ulong y, ulong z) => new(x, y, z);

    public static ulong3 operator +(ulong3 a, ulong3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
    public static ulong3 operator +(ulong3 a, ulong b) => a + new ulong3(b);
    public static ulong3 operator +(ulong a, ulong3 b) => new ulong3(a) + b;
    public static ulong3 operator -(ulong3 a, ulong3 b) => new(a.x - b.x, a.y - b.y, a.z - b.z);
    public static ulong3 operator -(ulong3 a, ulong b) => a - new ulong3(b);
    public static ulong3 operator -(ulong a, ulong3 b) => new ulong3(a) - b;
    public static ulong3 operator *(ulong3 a, ulong3 b) => new(a.x * b.x, a.y * b.y, a.z * b.z);
    public static ulong3 operator *(ulong3 a, ulong b) => a * new ulong3(b);
    public static ulong3 operator *(ulong a, ulong3 b) => new ulong3(a) * b;
    public static ulong3 operator /(ulong3 a, ulong3 b) => new(a.x / b.x, a.y / b.y, a.z / b.z);
    public static ulong3 operator /(ulong3 a, ulong b) => a / new ulong3(b);
    public static ulong3 operator /(ulong a, ulong3 b) => new ulong3(a) / b;
}

/// <summary>CUDA's ulong4. Operators work on each component.</summary>
[IntrinsicType("ulong4")]
public struct ulong4(ulong x, ulong y, ulong z, ulong w)
{
    public ulong x = x, y = y, z = z, w = w;

    public ulong4(ulong all) : this(all, all, all, all) { }
    public static ulong4 make_ulong4(ulong x, ulong y, ulong z, ulong w) => new(x, y, z, w);

    public static ulong4 operator +(ulong4 a, ulong4 b) => new(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    public static ulong4 operator +(ulong4 a, ulong b) => a + new ulong4(b);
    public static ulong4 operator +(ulong a, ulong4 b) => new ulong4(a) + b;
    public static ulong4 operator -(ulong4 a, ulong4 b) => new(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
    public static ulong4 operator -(ulong4 a, ulong b) => a - new ulong4(b);
    public static ulong4 operator -(ulong a, ulong4 b) => new ulong4(a) - b;
    public static ulong4 operator *(ulong4 a, ulong4 b) => new(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
    public static ulong4 operator *(ulong4 a, ulong b) => a * new ulong4(b);
    public static ulong4 operator *(ulong a, ulong4 b) => new ulong4(a) * b;
    public static ulong4 operator /(ulong4 a, ulong4 b) => new(a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w);
    public static ulong4 operator /(ulong4 a, ulong b) => a / new ulong4(b);
    public static ulong4 operator /(ulong a, ulong4 b) => new ulong4(a) / b;
}

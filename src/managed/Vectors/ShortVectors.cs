#pragma warning disable CS1591 // The summary of a type says all that there is to say of its members.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>CUDA's short2. Operators work on each component.</summary>
[IntrinsicType("short2")]
public struct short2(short x, short y)
{
    public short x = x, y = y;

    public short2(short all) : this(all, all) { }
    public static short2 make_short2(short x, short y) => new(x, y);

    public static short2 operator +(short2 a, short2 b) => Wrap(a.x + b.x, a.y + b.y);
    public static short2 operator +(short2 a, short b) => a + new short2(b);
    public static short2 operator +(short a, short2 b) => new short2(a) + b;
    public static short2 operator -(short2 a, short2 b) => Wrap(a.x - b.x, a.y - b.y);
    public static short2 operator -(short2 a, short b) => a - new short2(b);
    public static short2 operator -(short a, short2 b) => new short2(a) - b;
    public static short2 operator *(short2 a, short2 b) => Wrap(a.x * b.x, a.y * b.y);
    public static short2 operator *(short2 a, short b) => a * new short2(b);
    public static short2 operator *(short a, short2 b) => new short2(a) * b;
    public static short2 operator /(short2 a, short2 b) => Wrap(a.x / b.x, a.y / b.y);
    public static short2 operator /(short2 a, short b) => a / new short2(b);
    public static short2 operator /(short a, short2 b) => new short2(a) / b;

    static short2 Wrap(int x, int y) => new((short)x, (short)y);
}

/// <summary>CUDA's short3. Operators work on each component.</summary>
[IntrinsicType("short3")]
public struct short3(short x, short y, short z)
{
    public short x = x, y = y, z = z;

    public short3(short all) : this(all, all, all) { }
    public static short3 make_short3(short x, short y, short z) => new(x, y, z);

    public static short3 operator +(short3 a, short3 b) => Wrap(a.x + b.x, a.y + b.y, a.z + b.z);
    public static short3 operator +(short3 a, short b) => a + new short3(b);
    public static short3 operator +(short a, short3 b) => new short3(a) + b;
    public static short3 operator -(short3 a, short3 b) => Wrap(a.x - b.x, a.y - b.y, a.z - b.z);
    public static short3 operator -(short3 a, short b) => a - new short3(b);
    public static short3 operator -(short a, short3 b) => new short3(a) - b;
    public static short3 operator *(short3 a, short3 b) => Wrap(a.x * b.x, a.y * b.y, a.z * b.z);
    public static short3 operator *(short3 a, short b) => a * new short3(b);
    public static short3 operator *(short a, short3 b) => new short3(a) * b;
    public static short3 operator /(short3 a, short3 b) => Wrap(a.x / b.x, a.y / b.y, a.z / b.z);
    public static short3 operator /(short3 a, short b) => a / new short3(b);
    public static short3 operator /(short a, short3 b) => new short3(a) / b;

    static short3 Wrap(int x, int y, int z) => new((short)x, (short)y, (short)z);
}

/// <summary>CUDA's short4. Operators work on each component.</summary>
[IntrinsicType("short4")]
public struct short4(short x, short y, short z, short w)
{
    public short x = x, y = y, z = z, w = w;

    public short4(short all) : this(all, all, all, all) { }
    public static short4 make_short4(short x, short y, short z, short w) => new(x, y, z, w);

    public static short4 operator +(short4 a, short4 b) => Wrap(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    public static short4 operator +(short4 a, short b) => a + new short4(b);
    public static short4 operator +(short a, short4 b) => new short4(a) + b;
    public static short4 operator -(short4 a, short4 b) => Wrap(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
    public static short4 operator -(short4 a, short b) => a - new short4(b);
    public static short4 operator -(short a, short4 b) => new short4(a) - b;
    public static short4 operator *(short4 a, short4 b) => Wrap(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
    public static short4 operator *(short4 a, short b) => a * new short4(b);
    public static short4 operator *(short a, short4 b) => new short4(a) * b;
    public static short4 operator /(short4 a, short4 b) => Wrap(a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w);
    public static short4 operator /(short4 a, short b) => a / new short4(b);
    public static short4 operator /(short a, short4 b) => new short4(a) / b;

    static short4 Wrap(int x, int y, int z, int w) => new((short)x, (short)y, (short)z, (short)w);
}

/// <summary>CUDA's ushort2. Operators work on each component.</summary>
[IntrinsicType("ushort2")]
public struct ushort2(ushort x, ushort y)
{
    public ushort x = x, y = y;

    public ushort2(ushort all) : this(all, all) { }
    public static ushort2 make_ushort2(ushort x, ushort y) => new(x, y);

    public static ushort2 operator +(ushort2 a, ushort2 b) => Wrap(a.x + b.x, a.y + b.y);
    public static ushort2 operator +(ushort2 a, ushort b) => a + new ushort2(b);
    public static ushort2 operator +(ushort a, ushort2 b) => new ushort2(a) + b;
    public static ushort2 operator -(ushort2 a, ushort2 b) => Wrap(a.x - b.x, a.y - b.y);
    public static ushort2 operator -(ushort2 a, ushort b) => a - new ushort2(b);
    public static ushort2 operator -(ushort a, ushort2 b) => new ushort2(a) - b;
    public static ushort2 operator *(ushort2 a, ushort2 b) => Wrap(a.x * b.x, a.y * b.y);
    public static ushort2 operator *(ushort2 a, ushort b) => a * new ushort2(b);
    public static ushort2 operator *(ushort a, ushort2 b) => new ushort2(a) * b;
    public static ushort2 operator /(ushort2 a, ushort2 b) => Wrap(a.x / b.x, a.y / b.y);
    public static ushort2 operator /(ushort2 a, ushort b) => a / new ushort2(b);
    public static ushort2 operator /(ushort a, ushort2 b) => new ushort2(a) / b;

    static ushort2 Wrap(int x, int y) => new((ushort)x, (ushort)y);
}

/// <summary>CUDA's ushort3. Operators work on each component.</summary>
[IntrinsicType("ushort3")]
public struct ushort3(ushort x, ushort y, ushort z)
{
    public ushort x = x, y = y, z = z;

    public ushort3(ushort all) : this(all, all, all) { }
    public static ushort3 make_ushort3(ushort x, ushort y, ushort z) => new(x, y, z);

    public static ushort3 operator +(ushort3 a, ushort3 b) => Wrap(a.x + b.x, a.y + b.y, a.z + b.z);
    public static ushort3 operator +(ushort3 a, ushort b) => a + new ushort3(b);
    public static ushort3 operator +(ushort a, ushort3 b) => new ushort3(a) + b;
    public static ushort3 operator -(ushort3 a, ushort3 b) => Wrap(a.x - b.x, a.y - b.y, a.z - b.z);
    public static ushort3 operator -(ushort3 a, ushort b) => a - new ushort3(b);
    public static ushort3 operator -(ushort a, ushort3 b) => new ushort3(a) - b;
    public static ushort3 operator *(ushort3 a, ushort3 b) => Wrap(a.x * b.x, a.y * b.y, a.z * b.z);
    public static ushort3 operator *(ushort3 a, ushort b) => a * new ushort3(b);
    public static ushort3 operator *(ushort a, ushort3 b) => new ushort3(a) * b;
    public static ushort3 operator /(ushort3 a, ushort3 b) => Wrap(a.x / b.x, a.y / b.y, a.z / b.z);
    public static ushort3 operator /(ushort3 a, ushort b) => a / new ushort3(b);
    public static ushort3 operator /(ushort a, ushort3 b) => new ushort3(a) / b;

    static ushort3 Wrap(int x, int y, int z) => new((ushort)x, (ushort)y, (ushort)z);
}

/// <summary>CUDA's ushort4. Operators work on each component.</summary>
[IntrinsicType("ushort4")]
public struct ushort4(ushort x, ushort y, ushort z, ushort w)
{
    public ushort x = x, y = y, z = z, w = w;

    public ushort4(ushort all) : this(all, all, all, all) { }
    public static ushort4 make_ushort4(ushort x, ushort y, ushort z, ushort w) => new(x, y, z, w);

    public static ushort4 operator +(ushort4 a, ushort4 b) => Wrap(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    public static ushort4 operator +(ushort4 a, ushort b) => a + new ushort4(b);
    public static ushort4 operator +(ushort a, ushort4 b) => new ushort4(a) + b;
    public static ushort4 operator -(ushort4 a, ushort4 b) => Wrap(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
    public static ushort4 operator -(ushort4 a, ushort b) => a - new ushort4(b);
    public static ushort4 operator -(ushort a, ushort4 b) => new ushort4(a) - b;
    public static ushort4 operator *(ushort4 a, ushort4 b) => Wrap(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
    public static ushort4 operator *(ushort4 a, ushort b) => a * new ushort4(b);
    public static ushort4 operator *(ushort a, ushort4 b) => new ushort4(a) * b;
    public static ushort4 operator /(ushort4 a, ushort4 b) => Wrap(a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w);
    public static ushort4 operator /(ushort4 a, ushort b) => a / new ushort4(b);
    public static ushort4 operator /(ushort a, ushort4 b) => new ushort4(a) / b;

    static ushort4 Wrap(int x, int y, int z, int w) => new((ushort)x, (ushort)y, (ushort)z, (ushort)w);
}

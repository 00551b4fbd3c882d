#pragma warning disable CS1591 // The summary of a type says all that there is to say of its members.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>CUDA's char4. Operators work on each component.</summary>
[IntrinsicType("char4")]
public struct char4(sbyte x, sbyte y, sbyte z, sbyte w)
{
    public sbyte x = x, y = y, z = z, w = w;

    public char4(sbyte all) : this(all, all, all, all) { }
    public static char4 make_char4(sbyte x, sbyte y, sbyte z, sbyte w) => new(x, y, z, w);

    public static char4 operator +(char4 a, char4 b) => Wrap(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    public static char4 operator +(char4 a, sbyte b) => a + new char4(b);
    public static char4 operator +(sbyte a, char4 b) => new char4(a) + b;
    public static char4 operator -(char4 a, char4 b) => Wrap(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
    public static char4 operator -(char4 a, sbyte b) => a - new char4(b);
    public static char4 operator -(sbyte a, char4 b) => new char4(a) - b;
    public static char4 operator *(char4 a, char4 b) => Wrap(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
    public static char4 operator *(char4 a, sbyte b) => a * new char4(b);
    public static char4 operator *(sbyte a, char4 b) => new char4(a) * b;
    public static char4 operator /(char4 a, char4 b) => Wrap(a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w);
    public static char4 operator /(char4 a, sbyte b) => a / new char4(b);
    public static char4 operator /(sbyte a, char4 b) => new char4(a) / b;

    static char4 Wrap(int x, int y, int z, int w) => new((sbyte)x, (sbyte)y, (sbyte)z, (sbyte)w);
}

/// <summary>CUDA's uchar2. Operators work on each component.</summary>
[IntrinsicType("uchar2")]
public struct uchar2(byte x, byte y)
{
    public byte x = x, y = y;

    public uchar2(byte all) : this(all, all) { }
    public static uchar2 make_uchar2(byte x, byte y) => new(x, y);

    public static uchar2 operator +(uchar2 a, uchar2 b) => Wrap(a.x + b.x, a.y + b.y);
    public static uchar2 operator +(uchar2 a, byte b) => a + new uchar2(b);
    public static uchar2 operator +(byte a, uchar2 b) => new uchar2(a) + b;
    public static uchar2 operator -(uchar2 a, uchar2 b) => Wrap(a.x - b.x, a.y - b.y);
    public static uchar2 operator -(uchar2 a, byte b) => a - new uchar2(b);
    public static uchar2 operator -(byte a, uchar2 b) => new uchar2(a) - b;
    public static uchar2 operator *(uchar2 a, uchar2 b) => Wrap(a.x * b.x, a.y * b.y);
    public static uchar2 operator *(uchar2 a, byte b) => a * new uchar2(b);
    public static uchar2 operator *(byte a, uchar2 b) => new uchar2(a) * b;
    public static uchar2 operator /(uchar2 a, uchar2 b) => Wrap(a.x / b.x, a.y / b.y);
    public static uchar2 operator /(uchar2 a, byte b) => a / new uchar2(b);
    public static uchar2 operator /(byte a, uchar2 b) => new uchar2(a) / b;

    static uchar2 Wrap(int x, int y) => new((byte)x, (byte)y);
}

/// <summary>CUDA's uchar3. Operators work on each component.</summary>
[IntrinsicType("uchar3")]
public struct uchar3(byte x, byte y, byte z)
{
    public byte x = x, y = y, z = z;

    public uchar3(byte all) : this(all, all, all) { }
    public static uchar3 make_uchar3(byte x, byte y, byte z) => new(x, y, z);

    public static uchar3 operator +(uchar3 a, uchar3 b) => Wrap(a.x + b.x, a.y + b.y, a.z + b.z);
    public static uchar3 operator +(uchar3 a, byte b) => a + new uchar3(b);
    public static uchar3 operator +(byte a, uchar3 b) => new uchar3(a) + b;
    public static uchar3 operator -(uchar3 a, uchar3 b) => Wrap(a.x - b.x, a.y - b.y, a.z - b.z);
    public static uchar3 operator -(uchar3 a, byte b) => a - new uchar3(b);
    public static uchar3 operator -(byte a, uchar3 b) => new uchar3(a) - b;
    public static uchar3 operator *(uchar3 a, uchar3 b) => Wrap(a.x * b.x, a.y * b.y, a.z * b.z);
    public static uchar3 operator *(uchar3 a, byte b) => a * new uchar3(b);
    public static uchar3 operator *(byte a, uchar3 b) => new uchar3(a) * b;
    public static uchar3 operator /(uchar3 a, uchar3 b) => Wrap(a.x / b.x, a.y / b.y, a.z / b.z);
    public static uchar3 operator /(uchar3 a, byte b) => a / new uchar3(b);
    public static uchar3 operator /(byte a, uchar3 b) => new uchar3(a) / b;

    static uchar3 Wrap(int x, int y, int z) => new((byte)x, (byte)y, (byte)z);
}

/// <summary>CUDA's uchar4. Operators work on each component.</summary>
[IntrinsicType("uchar4")]
public struct uchar4(byte x, byte y, byte z, byte w)
{
    public byte x = x, y = y, z = z, w = w;

    public uchar4(byte all) : this(all, all, all, all) { }
    public static uchar4 make_uchar4(byte x, byte y, byte z, byte w) => new(x, y, z, w);

    public static uchar4 operator +(uchar4 a, uchar4 b) => Wrap(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    public static uchar4 operator +(uchar4 a, byte b) => a + new uchar4(b);
    public static uchar4 operator +(byte a, uchar4 b) => new uchar4(a) + b;
    public static uchar4 operator -(uchar4 a, uchar4 b) => Wrap(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
    public static uchar4 operator -(uchar4 a, byte b) => a - new uchar4(b);
    public static uchar4 operator -(byte a, uchar4 b) => new uchar4(a) - b;
    public static uchar4 operator *(uchar4 a, uchar4 b) => Wrap(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
    public static uchar4 operator *(uchar4 a, byte b) => a * new uchar4(b);
    public static uchar4 operator *(byte a, uchar4 b) => new uchar4(a) * b;
    public static uchar4 operator /(uchar4 a, uchar4 b) => Wrap(a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w);
    public static uchar4 operator /(uchar4 a, byte b) => a / new uchar4(b);
    public static uchar4 operator /(byte a, uchar4 b) => new uchar4(a) / b;

    static uchar4 Wrap(int x, int y, int z, int w) => new((byte)x, (byte)y, (byte)z, (byte)w);
}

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

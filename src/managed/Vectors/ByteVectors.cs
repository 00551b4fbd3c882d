#pragma warning disable CS1591 // The summary of a type says all that there is to say of its members.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>CUDA's char2. Operators work on each component.</summary>
[IntrinsicType("char2")]
public struct char2(sbyte x, sbyte y)
{
    public sbyte x = x, y = y;

    public char2(sbyte all) : this(all, all) { }
    public static char2 make_char2(sbyte x, sbyte y) => new(x, y);

    public static char2 operator +(char2 a, char2 b) => Wrap(a.x + b.x, a.y + b.y);
    public static char2 operator +(char2 a, sbyte b) => a + new char2(b);
    public static char2 operator +(sbyte a, char2 b) => new char2(a) + b;
    public static char2 operator -(char2 a, char2 b) => Wrap(a.x - b.x, a.y - b.y);
    public static char2 operator -(char2 a, sbyte b) => a - new char2(b);
    public static char2 operator -(sbyte a, char2 b) => new char2(a) - b;
    public static char2 operator *(char2 a, char2 b) => Wrap(a.x * b.x, a.y * b.y);
    public static char2 operator *(char2 a, sbyte b) => a * new char2(b);
    public static char2 operator *(sbyte a, char2 b) => new char2(a) * b;
    public static char2 operator /(char2 a, char2 b) => Wrap(a.x / b.x, a.y / b.y);
    public static char2 operator /(char2 a, sbyte b) => a / new char2(b);
    public static char2 operator /(sbyte a, char2 b) => new char2(a) / b;

    static char2 Wrap(int x, int y) => new((sbyte)x, (sbyte)y);
}

/// <summary>CUDA's char3. Operators work on each component.</summary>
[IntrinsicType("char3")]
public struct char3(sbyte x, sbyte y, sbyte z)
{
    public sbyte x = x, y = y, z = z;

    public char3(sbyte all) : this(all, all, all) { }
    public static char3 make_char3(sbyte x, sbyte y, sbyte z) => new(x, y, z);

    public static char3 operator +(char3 a, char3 b) => Wrap(a.x + b.x, a.y + b.y, a.z + b.z);
    public static char3 operator +(char3 a, sbyte b) => a + new char3(b);
    public static char3 operator +(sbyte a, char3 b) => new char3(a) + b;
    public static char3 operator -(char3 a, char3 b) => Wrap(a.x - b.x, a.y - b.y, a.z - b.z);
    public static char3 operator -(char3 a, sbyte b) => a - new char3(b);
    public static char3 operator -(sbyte a, char3 b) => new char3(a) - b;
    public static char3 operator *(char3 a, char3 b) => Wrap(a.x * b.x, a.y * b.y, a.z * b.z);
    public static char3 operator *(char3 a, sbyte b) => a * new char3(b);
    public static char3 operator *(sbyte a, char3 b) => new char3(a) * b;
    public static char3 operator /(char3 a, char3 b) => Wrap(a.x / b.x, a.y / b.y, a.z / b.z);
    public static char3 operator /(char3 a, sbyte b) => a / new char3(b);
    public static char3 operator /(sbyte a, char3 b) => new char3(a) / b;

    static char3 Wrap(int x, int y, int z) => new((sbyte)x, (sbyte)y, (sbyte)z);
}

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

#pragma warning disable CS1591 // The summary of a type says all that there is to say of its members.

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>CUDA's float2. Operators work on each component.</summary>
[IntrinsicType("float2")]
public struct float2(float x, float y)
{
    public float x = x, y = y;

    public float2(float all) : this(all, all) { }
    public static float2 make_float2(float x, float y) => new(x, y);

    public static float2 operator +(float2 a, float2 b) => new(a.x + b.x, a.y + b.y);
    public static float2 operator +(float2 a, float b) => a + new float2(b);
    public static float2 operator +(float a, float2 b) => new float2(a) + b;
    public static float2 operator -(float2 a, float2 b) => new(a.x - b.x, a.y - b.y);
    public static float2 operator -(float2 a, float b) => a - new float2(b);
    public static float2 operator -(float a, float2 b) => new float2(a) - b;
    public static float2 operator *(float2 a, float2 b) => new(a.x * b.x, a.y * b.y);
    public static float2 operator *(float2 a, float b) => a * new float2(b);
    public static float2 operator *(float a, float2 b) => new float2(a) * b;
    public static float2 operator /(float2 a, float2 b) => new(a.x / b.x, a.y / b.y);
    public static float2 operator /(float2 a, float b) => a / new float2(b);
    public static float2 operator /(float a, float2 b) => new float2(a) / b;
    public static float2 operator -(float2 a) => new(-a.x, -a.y);
}

/// <summary>CUDA's float3. Operators work on each component.</summary>
[IntrinsicType("float3")]
public struct float3(float x, float y, float z)
{
    public float x = x, y = y, z = z;

    public float3(float all) : this(all, all, all) { }
    public static float3 make_float3(float x, float y, float z) => new(x, y, z);

    public static float3 operator +(float3 a, float3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
    public static float3 operator +(float3 a, float b) => a + new float3(b);
    public static float3 operator +(float a, float3 b) => new float3(a) + b;
    public static float3 operator -(float3 a, float3 b) => new(a.x - b.x, a.y - b.y, a.z - b.z);
    public static float3 operator -(float3 a, float b) => a - new float3(b);
    public static float3 operator -(float a, float3 b) => new float3(a) - b;
    public static float3 operator *(float3 a, float3 b) => new(a.x * b.x, a.y * b.y, a.z * b.z);
    public static float3 operator *(float3 a, float b) => a * new float3(b);
    public static float3 operator *(float a, float3 b) => new float3(a) * b;
    public static float3 operator /(float3 a, float3 b) => new(a.x / b.x, a.y / b.y, a.z / b.z);
    public static float3 operator /(float3 a, float b) => a / new float3(b);
    public static float3 operator /(float a, float3 b) => new float3(a) / b;
    public static float3 operator -(float3 a) => new(-a.x, -a.y, -a.z);
}

/// <summary>CUDA's float4. Operators work on each component.</summary>
[IntrinsicType("float4")]
public struct float4(float x, float y, float z, float w)
{
    public float x = x, y = y, z = z, w = w;

    public float4(float all) : this(all, all, all, all) { }
    public static float4 make_float4(float x, float y, float z, float w) => new(x, y, z, w);

    public static float4 operator +(float4 a, float4 b) => new(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    public static float4 operator +(float4 a, float b) => a + new float4(b);
    public static float4 operator +(float a, float4 b) => new float4(a) + b;
    public static float4 operator -(float4 a, float4 b) => new(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
    public static float4 operator -(float4 a, float b) => a - new float4(b);
    public static float4 operator -(float a, float4 b) => new float4(a) - b;
    public static float4 operator *(float4 a, float4 b) => new(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
    public static float4 operator *(float4 a, float b) => a * new float4(b);
    public static float4 operator *(float a, float4 b) => new float4(a) * b;
    public static float4 operator /(float4 a, float4 b) => new(a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w);
    public static float4 operator /(float4 a, float b) => a / new float4(b);
    public static float4 operator /(float a, float4 b) => new float4(a) / b;
    public static float4 operator -(float4 a) => new(-a.x, -a.y, -a.z, -a.w);
}

/// <summary>CUDA's double2. Operators work on each component.</summary>
[IntrinsicType("double2")]
public struct double2(double x, double y)
{
    public double x = x, y = y;

    public double2(double all) : this(all, all) { }
    public static double2 make_double2(double x, double y) => new(x, y);

    public static double2 operator +(double2 a, double2 b) => new(a.x + b.x, a.y + b.y);
    public static double2 operator +(double2 a, double b) => a + new double2(b);
    public static double2 operator +(double a, double2 b) => new double2(a) + b;
    public static double2 operator -(double2 a, double2 b) => new(a.x - b.x, a.y - b.y);
    public static double2 operator -(double2 a, double b) => a - new double2(b);
    public static double2 operator -(double a, double2 b) => new double2(a) - b;
    public static double2 operator *(double2 a, double2 b) => new(a.x * b.x, a.y * b.y);
    public static double2 operator *(double2 a, double b) => a * new double2(b);
    public static double2 operator *(double a, double2 b) => new double2(a) * b;
    public static double2 operator /(double2 a, double2 b) => new(a.x / b.x, a.y / b.y);
    public static double2 operator /(double2 a, double b) => a / new double2(b);
    public static double2 operator /(double a, double2 b) => new double2(a) / b;
    public static double2 operator -(double2 a) => new(-a.x, -a.y);
}

/// <summary>CUDA's double3. Operators work on each component.</summary>
[IntrinsicType("double3")]
public struct double3(double x, double y, double z)
{
    public double x = x, y = y, z = z;

    public double3(double all) : this(all, all, all) { }
    public static double3 make_double3(double x, double y, double z) => new(x, y, z);

    public static double3 operator +(double3 a, double3 b) => new(a.x + b.x, a.y + b.y, a.z + b.z);
    public static double3 operator +(double3 a, double b) => a + new double3(b);
    public static double3 operator +(double a, double3 b) => new double3(a) + b;
    public static double3 operator -(double3 a, double3 b) => new(a.x - b.x, a.y - b.y, a.z - b.z);
    public static double3 operator -(double3 a, double b) => a - new double3(b);
    public static double3 operator -(double a, double3 b) => new double3(a) - b;
    public static double3 operator *(double3 a, double3 b) => new(a.x * b.x, a.y * b.y, a.z * b.z);
    public static double3 operator *(double3 a, double b) => a * new double3(b);
    public static double3 operator *(double a, double3 b) => new double3(a) * b;
    public static double3 operator /(double3 a, double3 b) => new(a.x / b.x, a.y / b.y, a.z / b.z);
    public static double3 operator /(double3 a, double b) => a / new double3(b);
    public static double3 operator /(double a, double3 b) => new double3(a) / b;
    public static double3 operator -(double3 a) => new(-a.x, -a.y, -a.z);
}

/// <summary>CUDA's double4. Operators work on each component.</summary>
[IntrinsicType("double4")]
public struct double4(double x, double y, double z, double w)
{
    public double x = x, y = y, z = z, w = w;

    public double4(double all) : this(all, all, all, all) { }
    public static double4 make_double4(double x, double y, double z, double w) => new(x, y, z, w);

    public static double4 operator +(double4 a, double4 b) => new(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    public static double4 operator +(double4 a, double b) => a + new double4(b);
    public static double4 operator +(double a, double4 b) => new double4(a) + b;
    public static double4 operator -(double4 a, double4 b) => new(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
    public static double4 operator -(double4 a, double b) => a - new double4(b);
    public static double4 operator -(double a, double4 b) => new double4(a) - b;
    public static double4 operator *(double4 a, double4 b) => new(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
    public static double4 operator *(double4 a, double b) => a * new double4(b);
    public static double4 operator *(double a, double4 b) => new double4(a) * b;
    public static double4 operator /(double4 a, double4 b) => new(a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w);
    public static double4 operator /(double4 a, double b) => a / new double4(b);
    public static double4 operator /(double a, double4 b) => new double4(a) / b;
    public static double4 operator -(double4 a) => new(-a.x, -a.y, -a.z, -a.w);
}

using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

abstract class Material(Vector3 colour)
{
    /// <summary>The light that the surface gives off by itself.</summary>
    public virtual Vector3 Glow => Vector3.Zero;

    /// <summary>The part of red, green and blue that the surface passes on.</summary>
    public virtual Vector3 ColourAt(Vector3 point) => colour;

    /// <summary>Where a ray goes on from the surface, or null if it ends there.</summary>
    public abstract Vector3? Scatter(Vector3 incoming, Vector3 normal, ref HybRandom random);

    protected static Vector3 RandomDirection(ref HybRandom random)
    {
        while (true)
        {
            Vector3 point = new(random.NextSingle(), random.NextSingle(), random.NextSingle());
            point = 2 * point - Vector3.One;
            if (point.LengthSquared() is > 1e-6f and <= 1) return Vector3.Normalize(point);
        }
    }
}

class Matte(Vector3 colour) : Material(colour)
{
    public override Vector3? Scatter(Vector3 incoming, Vector3 normal, ref HybRandom random) =>
        normal + 0.999f * RandomDirection(ref random);   // below 1, so that the sum is never zero
}

sealed class Tiles(Vector3 light, Vector3 dark) : Matte(light)
{
    public override Vector3 ColourAt(Vector3 point) =>
        int.IsEvenInteger((int)MathF.Floor(point.X) + (int)MathF.Floor(point.Z)) ? base.ColourAt(point) : dark;
}

sealed class Metal(Vector3 colour, float roughness) : Material(colour)
{
    public override Vector3? Scatter(Vector3 incoming, Vector3 normal, ref HybRandom random)
    {
        Vector3 outgoing = Vector3.Reflect(incoming, normal) + roughness * RandomDirection(ref random);
        return Vector3.Dot(outgoing, normal) > 0 ? outgoing : null;
    }
}

sealed class Glass(float refractiveIndex) : Material(Vector3.One)
{
    public override Vector3? Scatter(Vector3 incoming, Vector3 normal, ref HybRandom random)
    {
        bool isEntering = Vector3.Dot(incoming, normal) < 0;
        (Vector3 facing, float ratio) = isEntering ? (normal, 1 / refractiveIndex) : (-normal, refractiveIndex);
        float cosineIn = -Vector3.Dot(incoming, facing);
        float cosineOutSquared = 1 - ratio * ratio * (1 - cosineIn * cosineIn);
        if (cosineOutSquared < 0 || random.NextSingle() < Reflectance(cosineIn))
            return Vector3.Reflect(incoming, facing);
        return ratio * incoming + (ratio * cosineIn - MathF.Sqrt(cosineOutSquared)) * facing;
    }

    // Schlick's approximation.
    float Reflectance(float cosine)
    {
        float amplitude = (refractiveIndex - 1) / (refractiveIndex + 1);
        return float.Lerp(amplitude * amplitude, 1, MathF.Pow(1 - cosine, 5));
    }
}

sealed class Lamp(Vector3 glow) : Material(Vector3.Zero)
{
    public override Vector3 Glow => glow;

    public override Vector3? Scatter(Vector3 incoming, Vector3 normal, ref HybRandom random) => null;
}

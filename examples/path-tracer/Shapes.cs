using System.Numerics;

/// <summary>A half-line, whose direction has length 1.</summary>
readonly record struct Ray(Vector3 Origin, Vector3 Direction)
{
    public Vector3 At(float distance) => Origin + distance * Direction;
}

abstract class Shape(Material material)
{
    /// <summary>Nearer hits are ignored, so that a ray does not meet the surface that it is leaving.</summary>
    protected const float Clearance = 1e-3f;

    public Material Material { get; } = material;

    /// <summary>How far the ray goes before it meets the surface, or null if it misses.</summary>
    public abstract float? Intersect(Ray ray);

    /// <summary>The outward normal at a point of the surface.</summary>
    public abstract Vector3 NormalAt(Vector3 point);
}

sealed class Sphere(Vector3 centre, float radius, Material material) : Shape(material)
{
    public override float? Intersect(Ray ray)
    {
        Vector3 toCentre = centre - ray.Origin;
        float middle = Vector3.Dot(toCentre, ray.Direction);
        float halfChordSquared = radius * radius - (toCentre - middle * ray.Direction).LengthSquared();
        if (halfChordSquared < 0) return null;

        float halfChord = MathF.Sqrt(halfChordSquared);
        if (middle - halfChord > Clearance) return middle - halfChord;
        return middle + halfChord > Clearance ? middle + halfChord : null;
    }

    public override Vector3 NormalAt(Vector3 point) => Vector3.Normalize(point - centre);
}

sealed class Disc(Vector3 centre, Vector3 normal, float radius, Material material) : Shape(material)
{
    public override float? Intersect(Ray ray)
    {
        float distance = Vector3.Dot(centre - ray.Origin, normal) / Vector3.Dot(ray.Direction, normal);
        return distance > Clearance && Vector3.Distance(ray.At(distance), centre) < radius ? distance : null;
    }

    public override Vector3 NormalAt(Vector3 point) => normal;
}

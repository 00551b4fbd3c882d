using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Paths of light among spheres on a floor, with a virtual method for each shape and material.</summary>
public sealed class RayTracer : Workload
{
    // As in handwritten/scene.cuh.
    const int Samples = 8, Shapes = 33, Bounces = 6;
    const float Near = 1e-3f, Far = 1e4f;

    public abstract class Material(Vector3 colour)
    {
        public readonly Vector3 Colour = colour;

        public abstract Vector3 Scatter(Vector3 direction, Vector3 normal, ref uint random);
    }

    public class Matte(Vector3 colour) : Material(colour)
    {
        public override Vector3 Scatter(Vector3 direction, Vector3 normal, ref uint random)
        {
            Vector3 inBall;
            do inBall = new Vector3(Draw(ref random), Draw(ref random), Draw(ref random)) * 2 - Vector3.One;
            while (inBall.LengthSquared() >= 1);
            return Vector3.Normalize(normal + inBall);
        }
    }

    public class Mirror(Vector3 colour) : Material(colour)
    {
        public override Vector3 Scatter(Vector3 direction, Vector3 normal, ref uint random) =>
            direction - normal * (2 * Vector3.Dot(direction, normal));
    }

    public abstract class Shape(Material material)
    {
        public readonly Material Material = material;

        /// <summary>Negative if the ray misses.</summary>
        public abstract float Distance(Vector3 origin, Vector3 direction);

        public abstract Vector3 Normal(Vector3 point);
    }

    public class Sphere(Vector3 centre, float radius, Material material) : Shape(material)
    {
        public override float Distance(Vector3 origin, Vector3 direction)
        {
            Vector3 offset = origin - centre;
            float along = Vector3.Dot(offset, direction);
            float discriminant = along * along - (offset.LengthSquared() - radius * radius);
            return discriminant < 0 ? -1 : -along - MathF.Sqrt(discriminant);
        }

        public override Vector3 Normal(Vector3 point) => (point - centre) / radius;
    }

    public class Floor(float height, Material material) : Shape(material)
    {
        public override float Distance(Vector3 origin, Vector3 direction) => (height - origin.Y) / direction.Y;

        public override Vector3 Normal(Vector3 point) => Vector3.UnitY;
    }

    [EntryPoint]
    public static void Run(int n, int samples, Shape[] scene, Vector3[] image) => Parallel.For(0, n * n, pixel =>
    {
        uint random = (uint)pixel * 2_654_435_761 + 12_345 | 1;
        Vector3 light = Vector3.Zero;
        for (int sample = 0; sample < samples; sample++)
        {
            float x = (pixel % n + Draw(ref random)) / n - 0.5f;
            float y = 0.3f - (pixel / n + Draw(ref random)) / n;
            Vector3 origin = new(0, 2, -7), direction = Vector3.Normalize(new Vector3(x, y, 1)), tint = Vector3.One;
            for (int bounce = 0; bounce < Bounces; bounce++)
            {
                Shape? hit = null;
                float nearest = Far;
                foreach (Shape shape in scene)
                {
                    float distance = shape.Distance(origin, direction);
                    if (distance > Near && distance < nearest) (nearest, hit) = (distance, shape);
                }
                if (hit == null)
                {
                    light += tint * (0.6f + 0.4f * direction.Y);
                    break;
                }
                origin += direction * nearest;
                direction = hit.Material.Scatter(direction, hit.Normal(origin), ref random);
                tint *= hit.Material.Colour;
            }
        }
        image[pixel] = light / samples;
    });

    /// <summary>Marsaglia's xorshift, as a fraction.</summary>
    static float Draw(ref uint random)
    {
        random ^= random << 13;
        random ^= random >> 17;
        random ^= random << 5;
        return (random >> 8) * (1f / (1 << 24));
    }

    public override Sizes Sizes => new(1024, 37);

    public override Rival[] Rivals => [new(Role.Port, "trace"), new(Role.Best, "trace_without_classes")];

    public override Tolerances Tolerances => new(5e-3, 5e-3);

    // Each shape has a centre and a radius, which is 0 for the floor, then a colour and 1 for a mirror.
    public override Data[] Make(int side) =>
    [
        Data.Input(2 * Shapes, row =>
        {
            int shape = row / 2;
            float Noise(int field) => Data.Noise(field, shape + 1, 0, 1);
            float radius = shape == 0 ? 0 : 0.25f + 0.3f * Noise(3);
            Vector3 centre = new(shape % 6 * 1.2f - 3, radius, shape / 6 * 1.2f - 2);
            Vector3 colour = new Vector3(Noise(0), Noise(1), Noise(2)) * 0.5f + new Vector3(0.45f);
            return row % 2 == 0 ? new Vector4(centre, radius) : new Vector4(colour, shape % 3 == 1 ? 1 : 0);
        }),
        Data.Output<Vector3>(side * side),
    ];

    public override object[] Numbers(int side, Data[] data) => [side, Samples, Shapes];

    public override Job Arrange(int side, Data[] data, object[] arrays)
    {
        Shape[] scene = [.. data[0].As<Vector4>().Chunk(2).Select(rows => MakeShape(rows[0], rows[1]))];
        return Job.Of(side, Samples, scene, arrays[1]) with { Graphs = [scene] };
    }

    // A last bit can send a ray elsewhere, so it is the mean difference that counts.
    public override double Error(Data[] data, bool isStrict)
    {
        Vector3[] image = data[1].As<Vector3>(), right = data[1].Expected<Vector3>();
        return image.Zip(right, Vector3.Distance).Sum() / right.Sum(pixel => pixel.Length());
    }

    static Shape MakeShape(Vector4 place, Vector4 surface)
    {
        Vector3 colour = new(surface.X, surface.Y, surface.Z);
        Material material = surface.W == 0 ? new Matte(colour) : new Mirror(colour);
        return place.W == 0 ? new Floor(0, material) : new Sphere(new(place.X, place.Y, place.Z), place.W, material);
    }
}

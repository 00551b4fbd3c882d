using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

sealed class Camera(Vector3 eye, Vector3 target, float zoom)
{
    readonly Matrix4x4 toWorld = Matrix4x4.CreateWorld(eye, target - eye, Vector3.UnitY);

    /// <summary>The ray through a point of the picture, whose centre is (0, 0) and whose height is 1.</summary>
    public Ray Through(float x, float y) =>
        new(eye, Vector3.Normalize(Vector3.TransformNormal(new Vector3(x, y, -zoom), toWorld)));
}

sealed class Scene(Camera camera, List<Shape> shapes)
{
    const int MostBounces = 12;

    /// <summary>Stores one pixel. Each has its own random numbers, so any order will do.</summary>
    public void Render(Picture picture, int row, int column, int samples)
    {
        var random = new HybRandom(seed: 1, stream: (ulong)(row * picture.Width + column));
        Vector3 sum = Vector3.Zero;
        for (int sample = 0; sample < samples; sample++)
        {
            float x = (column + random.NextSingle() - picture.Width / 2f) / picture.Height;
            float y = 0.5f - (row + random.NextSingle()) / picture.Height;
            sum += Trace(camera.Through(x, y), ref random);
        }
        picture.Set(row, column, sum / samples);
    }

    Vector3 Trace(Ray ray, ref HybRandom random)
    {
        Vector3 light = Vector3.Zero, filter = Vector3.One;
        for (int bounce = 0; bounce < MostBounces; bounce++)
        {
            if (FirstHit(ray) is not var (shape, point)) return light + filter * Sky(ray.Direction);

            light += filter * shape.Material.Glow;
            filter *= shape.Material.ColourAt(point);
            if (shape.Material.Scatter(ray.Direction, shape.NormalAt(point), ref random) is not { } onward) break;
            ray = new Ray(point, Vector3.Normalize(onward));
        }
        return light;
    }

    (Shape Shape, Vector3 Point)? FirstHit(Ray ray)
    {
        (Shape, Vector3)? hit = null;
        float nearest = float.PositiveInfinity;
        foreach (Shape shape in shapes)
        {
            if (shape.Intersect(ray) is not { } distance || distance >= nearest) continue;
            nearest = distance;
            hit = (shape, ray.At(distance));
        }
        return hit;
    }

    static Vector3 Sky(Vector3 direction) =>
        Vector3.Lerp(new(0.6f, 0.55f, 0.5f), new(0.1f, 0.2f, 0.45f), MathF.Sqrt(MathF.Abs(direction.Y)));
}

sealed record Picture(int Width, int Height)
{
    public byte[] Bytes { get; } = new byte[checked(3 * Width * Height)];

    public void Set(int row, int column, Vector3 light)
    {
        Vector3 levels = 255.99f * Vector3.SquareRoot(Vector3.Min(light, Vector3.One));   // a gamma of 2
        int start = 3 * (row * Width + column);
        for (int channel = 0; channel < 3; channel++) Bytes[start + channel] = (byte)levels[channel];
    }
}

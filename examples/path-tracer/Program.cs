using System.Diagnostics;
using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

bool check = args is [.., "--check"];
if ((check ? args[..^1] : args) is not [string path, string widthText, string samplesText] ||
    !int.TryParse(widthText, out int width) || width < 2 || !int.TryParse(samplesText, out int samples) || samples < 1)
{
    Console.Error.WriteLine("Usage: path-tracer FILE.png WIDTH SAMPLES [--check]");
    return 2;
}
int height = width * 9 / 16;

var scene = new Scene(new Camera(eye: new(0, 2.2f, 8), target: new(0, 0.8f, 0), zoom: 1.8f),
[
    new Disc(Vector3.Zero, Vector3.UnitY, 30, new Tiles(new(0.8f), new(0.25f))),
    new Disc(new(-2, 7, 3), -Vector3.UnitY, 2.5f, new Lamp(new(6, 5.5f, 4.5f))),
    new Sphere(new(-2.2f, 1, -0.5f), 1, new Matte(new(0.8f, 0.15f, 0.1f))),
    new Sphere(new(0, 1, 0.5f), 1, new Glass(1.5f)),
    new Sphere(new(2.2f, 1, -0.5f), 1, new Metal(new(0.9f, 0.7f, 0.3f), roughness: 0.05f)),
    new Sphere(new(-1.3f, 0.35f, 2.2f), 0.35f, new Metal(new(0.8f), roughness: 0.3f)),
    new Sphere(new(1.4f, 0.35f, 2), 0.35f, new Matte(new(0.1f, 0.3f, 0.8f))),
]);

using HybRunner runner = HybRunner.Cuda();   // on the CPU if there is no GPU
var picture = new Picture(width, height);
var clock = Stopwatch.StartNew();
runner.For(0, height, 0, width, (row, column) => scene.Render(picture, row, column, samples));
Console.WriteLine($"{runner.Flavor}: {clock.ElapsedMilliseconds} ms");
Png.Write(path, width, height, picture.Bytes);
if (!check) return 0;

var expected = new Picture(width, height);
clock.Restart();
Parallel.For(0, width * height, pixel => scene.Render(expected, pixel / width, pixel % width, samples));
Console.WriteLine($".NET: {clock.ElapsedMilliseconds} ms");

// .NET leaves the last bits of Vector3 and Pow open, and one bit can send a ray another way.
int different = picture.Bytes.Zip(expected.Bytes).Count(pair => pair.First != pair.Second);
bool agrees = different <= expected.Bytes.Length / 100;
Console.WriteLine($"{different} of {expected.Bytes.Length} bytes differ: {(agrees ? "DONE" : "too many")}");
return agrees ? 0 : 1;

using System;
using Hybridizer.Runtime.CUDAImports;

// The build sees this class made only in a kernel. One that the host makes by reflection must not arrive as zeros.
public class KernelOnlyClasses : Case
{
    public class Shape
    {
        public int Width = 3;

        public virtual int Area() => Width;
    }

    public sealed class Box<T> : Shape
    {
        public int Height = 5;

        public override int Area() => Width * Height;
    }

    // The search of host code stops at types that are nested this deeply.
    const int Depth = 8;

    [EntryPoint]
    public static void Measure(Shape given, bool callsGiven, int[] results)
    {
        Shape shape = callsGiven ? given : new Box<Box<Box<Box<Box<Box<Box<Box<byte>>>>>>>>();
        (results[0], results[1]) = (given.Width, shape.Area());
    }

    public override void Check(HybRunner runner)
    {
        Type type = Type.GetType("System.Byte")!;
        for (int level = 0; level < Depth; level++) type = typeof(Box<>).MakeGenericType(type);
        var box = (Shape)Activator.CreateInstance(type)!;
        int[] results = [0, 0];
        runner.Bind(Measure)(box, false, results);
        Expect.Same([3, 15], results, "the fields of its base class");
        ClearErrors.Throws<NotSupportedException>(() => runner.Bind(Measure)(box, true, results), "did not see");
    }
}

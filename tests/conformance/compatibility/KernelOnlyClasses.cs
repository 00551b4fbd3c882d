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

    public class Maker
    {
        public virtual Shape Make<T>() => new();
    }

    // The search of host code does not follow a generic method into its overrides.
    public sealed class BoxMaker : Maker
    {
        public override Shape Make<T>() => new Box<T>();
    }

    [EntryPoint]
    public static void Measure(Shape given, bool callsGiven, int[] results)
    {
        Shape shape = callsGiven ? given : new BoxMaker().Make<byte>();
        (results[0], results[1]) = (given.Width, shape.Area());
    }

    public override void Check(HybRunner runner)
    {
        var box = (Shape)Activator.CreateInstance(typeof(Box<>).MakeGenericType(Type.GetType("System.Byte")!))!;
        int[] results = [0, 0];
        runner.Bind(Measure)(box, false, results);
        Expect.Same([3, 15], results, "the fields of its base class");
        ClearErrors.Throws<NotSupportedException>(() => runner.Bind(Measure)(box, true, results), "did not see");
    }
}

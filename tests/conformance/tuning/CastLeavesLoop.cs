using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The fields behind a cast must not be read ahead of a loop that never runs.
public class CastLeavesLoop : Case
{
    public class Points { public int[] Data = [1, 2, 3]; }
    public class Outline { public Points Points = new(); }
    public class Shape { public int Count; }
    public class Polygon : Shape { public Outline Outline = new(); }
    public class Circle : Shape { public double Radius = 1.5; }

    [EntryPoint]
    public static void Run(int[] result, Shape[] shapes) => Parallel.For(0, shapes.Length, i =>
    {
        Shape shape = shapes[i];
        int sum = shape is Circle circle ? (int)circle.Radius : 0;
        for (int k = 0; k < shape.Count; k++) sum += ((Polygon)shape).Outline.Points.Data[k];
        result[i] = sum;
    });

    public override void Check(HybRunner runner)
    {
        int[] want = new int[2], got = new int[2];
        Shape[] shapes = [new Polygon { Count = 3 }, new Circle()];
        Run(want, shapes);
        runner.Wrap(this).Run(got, shapes);
        Expect.Same(want, got);
    }
}

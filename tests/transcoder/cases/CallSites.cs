// A call has cases only for what can reach it, through parameters, results, fields and elements.
// emits: Kernels_Square(
// never: Unrelated_Area(
// never: Kernels_Cube(
// kernel: Kernels_Nested Flat
abstract class Shape
{
    public abstract int Area();
}

class Tile : Shape { public override int Area() => 1; }
class Slab : Shape { public override int Area() => 4; }
class Unrelated : Shape { public override int Area() => 9; }

struct Holder
{
    public Func<int, int> Function;
}

static class Kernels
{
    static int Square(int x) => x * x;
    static int Cube(int x) => x * x * x;
    static Shape Choose(int i) => i > 0 ? new Tile() : new Slab();
    static int Apply(Holder holder, int x) => holder.Function(x);
    static int Has(object value, Func<int, int> function) => value is Tile || function is null ? 1 : 0;

    [EntryPoint]
    static void Run(int[] a)
    {
        var shapes = new Shape[a.Length];
        for (int i = 0; i < a.Length; i++) shapes[i] = Choose(a[i]);
        a[0] = Apply(new Holder { Function = Square }, shapes[a[1]].Area()) + Has(new Unrelated(), Cube);
    }

    // With one dispatcher for all calls of a delegate type this would look recursive, and need a stack.
    static long Twice(Func<long, long> function, long x) => function(function(x));
    static long Once(Func<long, long> function, long x) => function(x);

    [EntryPoint]
    static void Nested(long[] a) => Parallel.For(0, a.Length, i => a[i] = Once(x => Twice(y => y + 1, x), a[i]));
}

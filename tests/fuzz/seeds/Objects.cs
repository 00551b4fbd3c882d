// Classes, boxes, casts, delegates and generic instances.
abstract class Shape
{
    public int Size;

    public abstract int Area();
    public virtual T Pick<T>(T first, T second) => first;
}

sealed class Square : Shape, IComparable<Square>
{
    public override int Area() => Size * Size;
    public override T Pick<T>(T first, T second) => second;
    int IComparable<Square>.CompareTo(Square other) => Size - other.Size;
}

struct Pair<T>
{
    public T First;
    public long Second;
}

enum Colour : byte { Red, Green }

static unsafe class Objects
{
    static int Twice(int value) => 2 * value;

    [EntryPoint]
    static void Run(int[] results, Shape shape, Func<int, int> function, Pair<double> pair)
    {
        Shape[] shapes = [shape, new Square { Size = 2 }];
        object box = results[0] > 0 ? Colour.Green : pair;
        delegate*<int, int> pointer = &Twice;
        Func<int> area = shapes[results[1]].Area;
        int? maybe = box is Colour colour ? (int)colour : null;
        results[0] = shape is Square square ? ((IComparable<Square>)square).CompareTo(square) : maybe ?? area();
        results[1] = function(pointer(shape.Pick(1, (int)((Pair<double>)box).First)));
    }
}

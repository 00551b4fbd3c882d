using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

[StructLayout(LayoutKind.Explicit)]
public struct Overlay
{
    [FieldOffset(0)] public long Whole;
    [FieldOffset(0)] public int Low;
    [FieldOffset(3)] public short Middle;
    [FieldOffset(4)] public int High;
}

[InlineArray(4)]
public struct Window<T>
{
    T first;
}

public struct Nest<T>
{
    public byte Mark;
    public (T Left, T Right) Inner;
}

public class Shifter<T>(T amount) : ITransform<T> where T : INumber<T>
{
    public virtual T Apply(T value) => value + amount;
}

public sealed class DoubleShifter<T>(T amount) : Shifter<T>(amount) where T : INumber<T>
{
    public override T Apply(T value) => base.Apply(base.Apply(value));
}

public static partial class Helpers
{
    /// <summary>Writes through one reference what it reads through another, which may be the same.</summary>
    public static T Aliased<T>(T left, T right, bool isSame) where T : INumber<T>
    {
        Nest<T> first = new() { Inner = (left, right) }, second = first;
        Cross(ref first, in isSame ? ref first : ref second);
        return first.Inner.Left - first.Inner.Right + T.CreateTruncating(first.Mark);
    }

    static void Cross<T>(ref Nest<T> target, in Nest<T> source) where T : INumber<T>
    {
        target.Inner.Left = source.Inner.Right;
        target.Inner.Right = source.Inner.Left + source.Inner.Right;
        target = source with { Mark = 3, Inner = target.Inner };
    }

    public static T InWindow<T>(T fill, T value, int index) where T : INumber<T>
    {
        Window<T> window = default;
        ((Span<T>)window)[1..].Fill(fill);
        Window<T> before = window;
        window[index] = value;
        return window[2] + before[index];
    }

    public static unsafe T BehindPointer<T>(T fill, T value, int index) where T : unmanaged, INumber<T>
    {
        T* items = stackalloc T[4] { fill, fill, T.One, fill };
        *(items + 3 - index) = value;
        return items[1] - *(T*)((byte*)items + 2 * sizeof(T));
    }
}

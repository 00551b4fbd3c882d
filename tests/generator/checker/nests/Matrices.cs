using System.Numerics;

public sealed class Matrix<T>(T[] items, int stride, int columns)
{
    public T this[int row, int column]
    {
        get => items[row * stride + column];
        set => items[row * stride + column] = value;
    }

    public Span<T> Row(int row) => items.AsSpan(row * stride, columns);
}

/// <summary>A matrix that checks its columns.</summary>
public readonly struct View<T>(T[] items, int stride, int columns)
{
    public ref T this[int row, int column]
    {
        get
        {
            if ((uint)column >= (uint)columns) throw new ArgumentOutOfRangeException(nameof(column));
            return ref items[row * stride + column];
        }
    }
}

public struct Moments<T> where T : INumber<T>
{
    public T Sum, Squares;

    public void Add(T value) => (Sum, Squares) = (Sum + value, Squares + value * value);

    public static Moments<T> operator +(Moments<T> moments, T value)
    {
        moments.Add(value);
        return moments;
    }
}

public static partial class Helpers
{
    public static ref T ElementAt<T>(T[] items, int index) => ref items[index];

    public static int Clamped(int index, int length) => index < 0 ? 0 : index >= length ? length - 1 : index;
}

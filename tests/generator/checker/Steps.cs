using System.Numerics;

/// <summary>A counter that runs until it has passed its limit, upwards or downwards.</summary>
public struct Counter<T>(T first, T step, T limit) where T : IBinaryInteger<T>
{
    public T Current = first, Step = step, Limit = limit;

    public readonly bool IsAtMost() => Current <= Limit;

    public readonly bool IsAtLeast() => Current >= Limit;

    public void Advance() => Current += Step;

    public readonly Counter<T> Advanced() => this with { Current = Current + Step };
}

public sealed class CounterObject<T>(T first, T step, T limit) where T : IBinaryInteger<T>
{
    public T Current = first;

    public bool IsAtMost() => Current <= limit;

    public bool IsAtLeast() => Current >= limit;

    public void Advance() => Current += step;
}

/// <summary>The same for foreach.</summary>
public struct Walk<T>(T first, T step, T limit, bool staysBelow) where T : IBinaryInteger<T>
{
    public T Current { get; private set; } = first - step;

    public readonly Walk<T> GetEnumerator() => this;

    public bool MoveNext()
    {
        Current += step;
        return staysBelow ? Current <= limit : Current >= limit;
    }
}

/// <summary>Indices at equal distances.</summary>
public readonly record struct Line(int Start, int Stride)
{
    public int this[int place] => Start + Stride * place;
}

public sealed class LineObject(int start, int stride)
{
    public int Position = start;

    public LineObject Skip(int count)
    {
        Position += stride * count;
        return this;
    }
}

/// <summary>Pieces of counters and indices, which only the C++ compiler's inlining puts together.</summary>
public static partial class Helpers
{
    public static T Plus<T>(T a, T b) where T : IBinaryInteger<T> => a + b;

    public static T Minus<T>(T a, T b) where T : IBinaryInteger<T> => a - b;

    public static int Times(int a, int b) => a * b;

    public static bool IsAtMost<T>(T a, T b) where T : IBinaryInteger<T> => a <= b;

    public static bool IsAtLeast<T>(T a, T b) where T : IBinaryInteger<T> => a >= b;

    public static void Move<T>(ref T place, T step) where T : IBinaryInteger<T> => place += step;

    public static int Along(int start, int stride, int place) => start + stride * place;

    public static int Moved(int start, int distance)
    {
        Move(ref start, distance);
        return start;
    }

    public static (int Start, int Distance) Both(int start, int distance) => (start, distance);

    public static int Between((int Start, int Distance) pair) => pair.Start - pair.Distance;
}

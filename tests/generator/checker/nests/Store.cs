using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

/// <summary>One array of numbers among the arguments of a nest, such as a row of a jagged one.</summary>
abstract class Store(string name, Content content)
{
    public string Name => name;

    public Content Content => content;

    public bool IsShared => content is Content.Totals or Content.Tickets;

    public abstract Array Items { get; }

    /// <summary>A copy of the elements.</summary>
    public abstract Array Save();

    public abstract void Restore(Array saved);

    /// <summary>The indices at which two copies have other bits. Any NaN equals any other.</summary>
    public abstract List<int> Differences(Array first, Array second);
}

sealed class Store<T>(string name, Content content, Array items) : Store(name, content) where T : unmanaged, INumber<T>
{
    public override Array Items => items;

    public Span<T> Elements =>
        MemoryMarshal.CreateSpan(ref Unsafe.As<byte, T>(ref MemoryMarshal.GetArrayDataReference(items)), items.Length);

    public override Array Save()
    {
        T[] saved = Elements.ToArray();
        if (Content == Content.Tickets) Array.Sort(saved);
        return saved;
    }

    public override void Restore(Array saved) => ((T[])saved).CopyTo(Elements);

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public override List<int> Differences(Array first, Array second)
    {
        var (a, b, found) = ((T[])first, (T[])second, new List<int>());
        if (MemoryMarshal.AsBytes(a.AsSpan()).SequenceEqual(MemoryMarshal.AsBytes(b.AsSpan()))) return found;
        for (int index = 0; index < a.Length; index++)
        {
            (T x, T y) = (a[index], b[index]);
            if (x == y ? T.IsNegative(x) != T.IsNegative(y) : !T.IsNaN(x) || !T.IsNaN(y)) found.Add(index);
        }
        return found;
    }
}

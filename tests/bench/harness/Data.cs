using System.Numerics;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

/// <summary>One array argument of a workload.</summary>
public abstract class Data
{
    public abstract Array Values { get; }

    /// <summary>Of <see cref="Values"/>, which is pinned.</summary>
    public IntPtr Address => Marshal.UnsafeAddrOfPinnedArrayElement(Values, 0);

    public abstract long Bytes { get; }

    public abstract bool IsOutput { get; }

    public static Data Input<T>(int length, Func<int, T> element) where T : unmanaged => new Data<T>(length, element);

    /// <param name="element">The values before a run; by default, zeros.</param>
    /// <param name="tolerance">The absolute difference from the reference that is allowed.</param>
    public static Data Output<T>(int length, Func<int, T>? element = null, T tolerance = default)
        where T : unmanaged, INumber<T> =>
        new Output<T>(length, element, tolerance);

    /// <summary>The same for the same arguments, so that arrays can be filled in parallel.</summary>
    public static uint Noise(int index, int seed)
    {
        ulong bits = ((ulong)seed << 32 | (uint)index) * 0x9E3779B97F4A7C15;
        return (uint)((bits ^ bits >> 32) * 0x9E3779B97F4A7C15 >> 32);
    }

    public static float Noise(int index, int seed, float from, float to) =>
        from + (to - from) * (Noise(index, seed) / (float)uint.MaxValue);

    public abstract IResidentData NewResidentArray();

    /// <summary>Gives an output the values that it has before a run.</summary>
    public virtual void Reset() { }

    /// <summary>Takes an output's present values as the right ones.</summary>
    public virtual void Expect() { }

    /// <summary>Throws if an output does not have the right values.</summary>
    public virtual void Check(string contender) { }
}

class Data<T> : Data where T : unmanaged
{
    protected readonly T[] values;
    readonly Func<int, T>? element;

    public Data(int length, Func<int, T>? element)
    {
        (values, this.element) = (GC.AllocateUninitializedArray<T>(length, pinned: true), element);
        Fill();
    }

    public override Array Values => values;

    public override unsafe long Bytes => values.LongLength * sizeof(T);

    public override bool IsOutput => false;

    public override IResidentData NewResidentArray() => new ResidentArrayGeneric<T>(values.Length);

    protected void Fill() => ForEachPart((from, length) =>
    {
        if (element is null) Array.Clear(values, from, length);
        else for (int i = from; i < from + length; i++) values[i] = element(i);
    });

    protected void ForEachPart(Action<int, int> work)
    {
        const int Part = 1 << 18;
        Parallel.For(0, (values.Length + Part - 1) / Part,
            part => work(part * Part, Math.Min(Part, values.Length - part * Part)));
    }
}

sealed class Output<T>(int length, Func<int, T>? element, T tolerance) : Data<T>(length, element)
    where T : unmanaged, INumber<T>
{
    readonly T[] expected = GC.AllocateUninitializedArray<T>(length);

    public override bool IsOutput => true;

    public override void Reset() => Fill();

    public override void Expect() => ForEachPart((from, count) => Array.Copy(values, from, expected, from, count));

    public override void Check(string contender)
    {
        int wrong = -1;
        ForEachPart((from, count) =>
        {
            ReadOnlySpan<T> part = values.AsSpan(from, count), right = expected.AsSpan(from, count);
            if (MemoryMarshal.AsBytes(part).SequenceEqual(MemoryMarshal.AsBytes(right))) return;
            for (int i = 0; i < count; i++)
            {
                if (T.IsZero(tolerance) ? part[i] == right[i] : T.Abs(part[i] - right[i]) <= tolerance) continue;
                wrong = from + i;
                return;
            }
        });
        if (wrong >= 0)
            throw new InvalidDataException($"{contender}: element {wrong} is {values[wrong]}, not {expected[wrong]}");
    }
}

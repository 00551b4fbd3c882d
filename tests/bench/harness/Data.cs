using System.Numerics;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

/// <summary>One array of a workload.</summary>
public abstract class Data
{
    public abstract Array Values { get; }

    /// <summary>Of <see cref="Values"/>, which is pinned.</summary>
    public IntPtr Address => Marshal.UnsafeAddrOfPinnedArrayElement(Values, 0);

    public abstract long Bytes { get; }

    public virtual bool IsOutput => false;

    /// <summary>Whether it gets its initial values back before each timed run, and not only before a check.</summary>
    public bool IsAlwaysReset { get; init; }

    public static Data Input<T>(int length, Func<int, T> element) where T : unmanaged => new Data<T>(length, element);

    public static Data Input<T>(T[] values) where T : unmanaged => Input(values.Length, i => values[i]);

    /// <summary>Floats that are spread evenly from <paramref name="from"/> to 1.</summary>
    public static Data Floats(int length, int seed, float from = 0) => Input(length, i => Noise(i, seed, from, 1));

    /// <summary>Room for a kernel's own use, which is not checked.</summary>
    public static Data Scratch<T>(int length) where T : unmanaged => new Data<T>(length, null);

    /// <param name="element">The values before a run; by default, zeros.</param>
    public static Data Output<T>(int length, Func<int, T>? element = null, bool isAlwaysReset = false)
        where T : unmanaged =>
        new Output<T>(length, element) { IsAlwaysReset = isAlwaysReset };

    /// <summary>Mixes bits by shifts and multiplications, with the constants of Chris Wellons's lowbias32.</summary>
    public static uint Hash(uint bits)
    {
        bits ^= bits >> 16;
        bits *= 0x7FEB352D;
        bits ^= bits >> 15;
        bits *= 0x846CA68B;
        return bits ^ bits >> 16;
    }

    /// <summary>From 0 up to but not including 1.</summary>
    public static float Fraction(uint bits) => (bits >> 8) / (float)(1 << 24);

    /// <summary>The same for the same arguments, so that arrays can be filled in parallel.</summary>
    public static uint Noise(int index, int seed) => Hash((uint)index + Hash((uint)seed));

    public static float Noise(int index, int seed, float from, float to) =>
        from + (to - from) * Fraction(Noise(index, seed));

    public T[] As<T>() => (T[])Values;

    public T[] Expected<T>() where T : unmanaged => ((Output<T>)this).Right;

    public abstract IResidentData NewResidentArray();

    /// <summary>Gives an output the values that it has before a run.</summary>
    public virtual void Reset() { }

    /// <summary>Takes an output's present values as the right ones.</summary>
    public virtual void Expect() { }

    /// <summary>
    /// 0 for the right bits. Otherwise infinity for integers, and for floating-point numbers and structs of floats the
    /// largest difference over the largest right value.
    /// </summary>
    public virtual double Error() => 0;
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

sealed class Output<T>(int length, Func<int, T>? element) : Data<T>(length, element) where T : unmanaged
{
    public T[] Right { get; } = GC.AllocateUninitializedArray<T>(length);

    public override bool IsOutput => true;

    public override void Reset() => Fill();

    public override void Expect() => ForEachPart((from, count) => Array.Copy(values, from, Right, from, count));

    public override double Error()
    {
        bool isSame = true;
        ForEachPart((from, count) =>
        {
            if (!Part<byte>(values, from, count).SequenceEqual(Part<byte>(Right, from, count))) isSame = false;
        });
        return isSame ? 0
            : typeof(T) == typeof(double) ? RelativeError<double>()
            : typeof(T) == typeof(float) || !typeof(T).IsPrimitive ? RelativeError<float>()
            : double.PositiveInfinity;
    }

    static Span<TPart> Part<TPart>(T[] array, int from, int count) where TPart : unmanaged =>
        MemoryMarshal.Cast<T, TPart>(array.AsSpan(from, count));

    // Max passes a NaN on, and no tolerance accepts one.
    double RelativeError<TNumber>() where TNumber : unmanaged, INumber<TNumber>
    {
        TNumber difference = TNumber.Zero, scale = TNumber.Zero;
        ForEachPart((from, count) =>
        {
            Span<TNumber> got = Part<TNumber>(values, from, count), right = Part<TNumber>(Right, from, count);
            TNumber partDifference = TNumber.Zero, partScale = TNumber.Zero;
            for (int i = 0; i < got.Length; i++)
            {
                partDifference = TNumber.Max(partDifference, TNumber.Abs(got[i] - right[i]));
                partScale = TNumber.Max(partScale, TNumber.Abs(right[i]));
            }
            lock (this) (difference, scale) = (TNumber.Max(difference, partDifference), TNumber.Max(scale, partScale));
        });
        // Zeros that differ in sign are not the same bits.
        return Math.Max(double.CreateChecked(difference) / double.CreateChecked(scale), double.Epsilon);
    }
}

/// <summary>All the arrays of a benchmark together.</summary>
public static class DataSets
{
    /// <summary>Runs a reference, keeps its result as the right one, and puts the initial values back.</summary>
    public static void Expect(this Data[] data, Action reference)
    {
        reference();
        foreach (Data array in data) array.Expect();
        data.Reset();
    }

    public static void Reset(this IEnumerable<Data> data)
    {
        foreach (Data array in data) array.Reset();
    }

    public static double Error(this Data[] data) => data.Select(array => array.Error()).Aggregate(Math.Max);

    /// <summary>Runs once from the initial values, and throws unless the result has the right bits.</summary>
    public static void Check(this Data[] data, string contender, Action run)
    {
        data.Reset();
        run();
        Require(contender, data.Error(), 0);
    }

    public static void Require(string contender, double error, double tolerance)
    {
        if (!(error <= tolerance))
            throw new InvalidDataException($"{contender}: the error is {error:G2}, and {tolerance:G2} is allowed");
    }
}

using System;
using System.ComponentModel;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>A resident array of <see cref="float"/>.</summary>
[CollectionBuilder(typeof(ResidentArrayBuilder), nameof(ResidentArrayBuilder.CreateFloats))]
public class FloatResidentArray : ResidentArrayGeneric<float>
{
    /// <inheritdoc/>
    public FloatResidentArray(long count) : base(count) { }

    /// <inheritdoc/>
    public FloatResidentArray(ReadOnlySpan<float> values) : base(values) { }
}

/// <summary>A resident array of <see cref="int"/>.</summary>
[CollectionBuilder(typeof(ResidentArrayBuilder), nameof(ResidentArrayBuilder.CreateInts))]
public class IntResidentArray : ResidentArrayGeneric<int>
{
    /// <inheritdoc/>
    public IntResidentArray(long count) : base(count) { }

    /// <inheritdoc/>
    public IntResidentArray(ReadOnlySpan<int> values) : base(values) { }
}

/// <summary>A resident array of <see cref="double"/>.</summary>
[CollectionBuilder(typeof(ResidentArrayBuilder), nameof(ResidentArrayBuilder.CreateDoubles))]
public class DoubleResidentArray : ResidentArrayGeneric<double>
{
    /// <inheritdoc/>
    public DoubleResidentArray(long count) : base(count) { }

    /// <inheritdoc/>
    public DoubleResidentArray(ReadOnlySpan<double> values) : base(values) { }
}

/// <summary>What collection expressions call, as in <c>FloatResidentArray x = [1, 2, 3]</c>.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public static class ResidentArrayBuilder
{
    /// <summary>A copy of the values.</summary>
    public static ResidentArrayGeneric<T> Create<T>(ReadOnlySpan<T> values) where T : struct => new(values);

    /// <summary>A copy of the values.</summary>
    public static FloatResidentArray CreateFloats(ReadOnlySpan<float> values) => new(values);

    /// <summary>A copy of the values.</summary>
    public static IntResidentArray CreateInts(ReadOnlySpan<int> values) => new(values);

    /// <summary>A copy of the values.</summary>
    public static DoubleResidentArray CreateDoubles(ReadOnlySpan<double> values) => new(values);
}

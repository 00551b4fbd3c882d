using System;
using System.Numerics;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>An associative operation. As a struct in a generic method, it costs no call.</summary>
internal interface ICombination<T>
{
    T Combine(T left, T right);
}

internal readonly struct Addition<T> : ICombination<T> where T : IAdditionOperators<T, T, T>
{
    public T Combine(T left, T right) => left + right;
}

internal readonly struct Minimum<T> : ICombination<T> where T : INumber<T>
{
    public T Combine(T left, T right) => T.Min(left, right);
}

internal readonly struct Maximum<T> : ICombination<T> where T : INumber<T>
{
    public T Combine(T left, T right) => T.Max(left, right);
}

internal readonly struct UserCombination<T>(Func<T, T, T> combine) : ICombination<T>
{
    public T Combine(T left, T right) => combine(left, right);
}

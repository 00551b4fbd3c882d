using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.KernelLibrary;

/// <summary>What the transcoder calls when a value becomes an object, and back.</summary>
static class Boxes
{
    internal static object? FromNullable<T>(T? value) where T : struct =>
        value.HasValue ? value.GetValueOrDefault() : null;

    // An enum may be unboxed as its integer, but not as a nullable one.
    internal static T? ToNullable<T>(object? box) where T : struct
    {
        if (box is null) return null;
        T value = (T)box;
        return box is T ? value : throw new InvalidCastException("A nullable value needs a box of its own type.");
    }

    // A box answers type tests by T, so T has to be the truth.
    internal static VectorBox<T>? FromVector<T>(T[]? array)
    {
        if (array is null) return null;
        if (!Primitive.IsFinal<T>() && array.GetType() != typeof(T[]))
            throw new NotSupportedException("An array becomes an object only from a variable of its own type.");
        return new VectorBox<T> { Items = array };
    }

    internal static ArrayBox<TArray>? FromArray<TArray>(TArray? array) =>
        array is null ? null : new ArrayBox<TArray> { Items = array };

    internal static TArray? ToArray<TArray>(object? box) =>
        box is null ? default : Unsafe.As<ArrayBox<TArray>>(box).Items;

    /// <summary>The box of an int[] may hold a uint[].</summary>
    internal static Type TypeOf(object value) =>
        value is ArrayBox ? ToArray<object[]>(value)!.GetType() : value.GetType();

    internal static bool AreSame(object? first, object? second) =>
        first == second ||
            (first is ArrayBox && second is ArrayBox && ToArray<byte[]>(first) == ToArray<byte[]>(second));
}

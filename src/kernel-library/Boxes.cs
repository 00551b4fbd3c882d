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

    // A box answers type tests by its class, so it is that of the array's own type, whatever variable held it.
    internal static VectorBox<T>? FromVector<T>(T[]? array) => array is null ? null
        : IsNarrower(array) ? Unsafe.As<VectorBox<T>>(BoxNarrower(array))
        : new VectorBox<T> { Items = array };

    internal static ArrayBox<TArray>? FromArray<TArray>(TArray? array) => array is null ? null
        : IsNarrower(array) ? Unsafe.As<ArrayBox<TArray>>(BoxNarrower(array))
        : Primitive.NewArrayBox(array);

    internal static object? FromDelegate<T>(T? value) where T : Delegate => value is null ? null
        : IsNarrower(value) ? BoxNarrower(value)
        : new DelegateBox<T> { Value = value };

    internal static object? FromType<T>(T? type) => type is null ? null : new TypeBox<T> { Value = type };

    internal static TArray? ToArray<TArray>(object? box)
    {
        if (Primitive.MayNeedBoxes<TArray>() && box is IArrayOfBoxed)
            throw new NotSupportedException(
                "A kernel cannot use an array of arrays, delegates or types as one of objects.");
        return box is null ? default : Peek<TArray>(box);
    }

    internal static T? ToDelegate<T>(object? box) where T : Delegate =>
        box is null ? null : Unsafe.As<DelegateBox<T>>(box).Value;

    internal static T? ToType<T>(object? box) => box is null ? default : Unsafe.As<TypeBox<T>>(box).Value;

    /// <summary>All arrays start alike, with their address, length and type.</summary>
    internal static TArray Peek<TArray>(object box) => Unsafe.As<ArrayBox<TArray>>(box).Items;

    /// <summary>The box of an int[] may hold a uint[].</summary>
    internal static Type TypeOf(object value) => value is ArrayBox ? Peek<object[]>(value).GetType() : value.GetType();

    internal static bool AreSame(object? first, object? second) => first == second
        || (first is ArrayBox && second is ArrayBox && Peek<byte[]>(first) == Peek<byte[]>(second))
        || (first is TypeBox<Type> one && second is TypeBox<Type> other && one.Value == other.Value);

    static bool IsNarrower<T>(T reference) => !Primitive.IsFinal<T>() && reference!.GetType() != typeof(T);

    static object BoxNarrower<T>(T reference) => Primitive.BoxNarrower(reference) ?? throw new NotSupportedException(
        "An array or delegate of a type that the build did not see becomes an object only from a variable of " +
        "that type.");
}

using System.Reflection;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Puts elements in what a parameter asks for, and takes them out again.</summary>
static class Containers
{
    const int Columns = 3;

    /// <summary>Null for a type that holds no elements.</summary>
    public static Type? ElementOf(Type type) => type.GetElementType() ?? type.GenericTypeArguments.FirstOrDefault();

    /// <summary>A copy of the first elements; with a negative length, null.</summary>
    public static object? Wrap(Type type, Array elements, int length) =>
        Call(nameof(WrapAs), ElementOf(type)!, type, elements, length);

    /// <summary>The elements, or the value itself if it has none.</summary>
    public static object? Unwrap(object? value) =>
        value is not null && ElementOf(value.GetType()) is { } element ? Call(nameof(UnwrapAs), element, value) : value;

    static object? Call(string name, Type element, params object[] arguments) => typeof(Containers)
        .GetMethod(name, BindingFlags.NonPublic | BindingFlags.Static)!.MakeGenericMethod(element)
        .Invoke(null, arguments);

    static object? WrapAs<T>(Type type, T[] elements, int length) where T : struct
    {
        T[]? vector = length < 0 ? null : elements[..length];
        if (type == typeof(Holder<T>)) return new Holder<T>(vector);
        if (vector is null || type == typeof(T[])) return vector;
        if (type == typeof(T[,]))
        {
            var rectangle = new T[length, Columns];
            for (int index = 0; index < rectangle.Length; index++)
                rectangle[index / Columns, index % Columns] = elements[index % elements.Length];
            return rectangle;
        }
        var resident = new ResidentArrayGeneric<T>(length);
        vector.CopyTo(resident.AsSpan());
        return resident;
    }

    static T[]? UnwrapAs<T>(object value) where T : struct => value switch
    {
        Holder<T> holder => holder.Items,
        T[,] rectangle => [.. rectangle.Cast<T>()],
        ResidentArrayGeneric<T> resident => resident.AsReadOnlySpan().ToArray(),
        _ => (T[])value,
    };
}

using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

/// <summary>
/// Pairs the objects of two heaps one to one, through all their fields. Pairs last from one comparison to the next, so
/// an object must keep its identity, and is still compared when nothing leads to it any more.
/// </summary>
sealed class Isomorphism(Heap wantedHeap, Heap actualHeap)
{
    static readonly Dictionary<Type, FieldInfo[]> KnownFields = [];

    readonly Dictionary<object, Pair> byWanted = new(ReferenceEqualityComparer.Instance);
    readonly Dictionary<object, Pair> byActual = new(ReferenceEqualityComparer.Instance);
    readonly List<Pair> pairs = [];

    /// <summary>The first difference, or null.</summary>
    public string? Compare()
    {
        string? difference = Match(wantedHeap.Program, actualHeap.Program, new Path(null, "this"));
        foreach ((FieldInfo field, int index) in wantedHeap.StaticFields.Select((field, index) => (field, index)))
            difference ??= Match(field.FieldType, wantedHeap.Statics[index], actualHeap.Statics[index],
                new Path(null, $"Statics.{field.Name}"));
        for (int index = 0; index < pairs.Count && difference is null; index++)
            difference = CompareContents(pairs[index]);
        return difference;
    }

    public static FieldInfo[] FieldsOf(Type type) => KnownFields.TryGetValue(type, out FieldInfo[]? fields)
        ? fields
        : KnownFields[type] =
        [
            .. type.BaseType is null ? [] : FieldsOf(type.BaseType),
            .. type.GetFields(
                BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly),
        ];

    string? Match(Type declared, object? want, object? got, Path path) =>
        declared.IsValueType && want is not null && got is not null
            ? CompareValues(want, got, path)
            : Match(want, got, path);

    string? Match(object? want, object? got, Path path)
    {
        if (want is null || got is null || want.GetType() != got.GetType())
            return want == got ? null : $"{path}: want {ClassOf(want)}, got {ClassOf(got)}";

        // Kernels have delegates as values, so an equal one will do.
        if (want is Delegate wanted && got is Delegate actual)
            return wanted.Method == actual.Method
                ? Match(wanted.Target, actual.Target, new Path(path, nameof(wanted.Target)))
                : $"{path}: want {wanted.Method.Name}, got {actual.Method.Name}";
        if (byWanted.TryGetValue(want, out Pair? known))
            return known.Got == got ? null : $"{path}: want the object that was first at {known.Path}, got another";
        if (byActual.TryGetValue(got, out known))
            return $"{path}: got the object that was first at {known.Path}, want another";
        pairs.Add(byWanted[want] = byActual[got] = new Pair(want, got, path));
        return null;
    }

    static string ClassOf(object? value) => value?.GetType().Name ?? "null";

    // What both heaps share, such as a default comparer, is .NET's own.
    string? CompareContents(Pair pair) => pair.Want == pair.Got ? null
        : pair.Want is Array array ? CompareElements(array, (Array)pair.Got, pair.Path)
        : CompareValues(pair.Want, pair.Got, pair.Path);

    string? CompareValues(object want, object got, Path path)
    {
        if (want.GetType().IsPrimitive || want is string)
            return Bits(want).Equals(Bits(got)) ? null : $"{path}: want {want}, got {got}";
        foreach (FieldInfo field in FieldsOf(want.GetType()))
        {
            var step = new Path(path, field.Name);
            if (Match(field.FieldType, field.GetValue(want), field.GetValue(got), step) is { } difference)
                return difference;
        }
        return null;
    }

    static object Bits(object value) => value switch
    {
        float number => BitConverter.SingleToInt32Bits(number),
        double number => BitConverter.DoubleToInt64Bits(number),
        _ => value,
    };

    string? CompareElements(Array want, Array got, Path path)
    {
        int columns = want.GetLength(want.Rank - 1);
        if (want.GetLength(0) != got.GetLength(0) || columns != got.GetLength(got.Rank - 1))
            return $"{path}: want {want.Length} elements, got {got.Length} or another shape";
        Type type = want.GetType().GetElementType()!;
        int size = PlainSizes.Of(type);
        object? At(Array array, int index) =>
            array.Rank == 1 ? array.GetValue(index) : array.GetValue(index / columns, index % columns);
        for (int index = 0; index < want.Length; index++)
        {
            // Reflection is slow, so equal bytes are skipped; those that differ may be padding.
            if (size > 0) index += Bytes(want, size, index).CommonPrefixLength(Bytes(got, size, index)) / size;
            if (index == want.Length) break;
            if (Match(type, At(want, index), At(got, index), new Path(path, index)) is { } difference)
                return difference;
        }
        return null;
    }

    static ReadOnlySpan<byte> Bytes(Array array, int size, int first) =>
        MemoryMarshal.CreateSpan(ref MemoryMarshal.GetArrayDataReference(array), array.Length * size)[(first * size)..];

    sealed record Pair(object Want, object Got, Path Path);

    /// <summary>How a value was reached: each step is a name or an index.</summary>
    sealed record Path(Path? Parent, object Step)
    {
        public override string ToString() =>
            Step is int ? $"{Parent}[{Step}]" : Parent is null ? $"{Step}" : $"{Parent}.{Step}";
    }

    static class PlainSizes
    {
        static readonly Dictionary<Type, int> Known = [];

        /// <summary>0 for a type with references.</summary>
        public static int Of(Type type) => Known.TryGetValue(type, out int size)
            ? size
            : Known[type] = (int)typeof(PlainSizes).GetMethod(nameof(Measure))!
                .MakeGenericMethod(type).Invoke(null, null)!;

        public static int Measure<T>() => RuntimeHelpers.IsReferenceOrContainsReferences<T>() ? 0 : Unsafe.SizeOf<T>();
    }
}

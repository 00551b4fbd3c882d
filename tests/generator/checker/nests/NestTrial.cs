using System.Numerics;
using System.Reflection;

[Flags]
enum Twist
{
    None = 0,
    /// <summary>Few different numbers, so that there are ties, with zeros of both signs and at times a NaN.</summary>
    Ties = 1,
    /// <summary>One array for two parameters, repeated rows and short strides, wherever that makes no race.</summary>
    Overlaps = 2,
    /// <summary>One array is too short, or has a null row, a wrong index or a zero divisor.</summary>
    Damage = 4,
}

/// <summary>The arguments of one launch of a nest.</summary>
sealed class NestTrial
{
    // Its multiples stay far from 0 when they wrap, so that it is out of range with the strides in use.
    const int WildIndex = 0x61C88647;

    readonly Random random;
    readonly Twist twist;
    readonly NestSizes sizes;
    readonly Dictionary<string, object?> arguments = [];
    readonly List<string> remarks = [];

    public NestTrial(MethodInfo twin, Random random, Scale scale, Twist twist)
    {
        (this.random, this.twist) = (random, twist);
        ParameterInfo[] parameters = twin.GetParameters();
        var arrays = parameters.Select(parameter =>
            (Parameter: parameter, Shape: parameter.GetCustomAttribute<ShapeAttribute>()!))
            .Where(array => array.Shape is not null).ToArray();
        // An extent that is a sum is underrated here, which does no harm.
        string elements = string.Join('+', arrays.Select(array =>
            string.Join('*', array.Shape.Extents.Select(extent => extent.Split('+')[0]))));
        sizes = new NestSizes(random, scale, NestAttribute.Of(twin)!.Work, elements);
        ParameterInfo? damaged = !twist.HasFlag(Twist.Damage) ? null : arrays
            .Where(array => array.Shape.Content != Content.Tickets)
            .MaxBy(array => random.Next(array.Shape.CanBeWrong ? 300 : 100)).Parameter;

        foreach ((ParameterInfo parameter, ShapeAttribute shape) in arrays)
        {
            string name = parameter.Name!;
            int strides = parameters.Count(each => each.Name!.StartsWith($"{name}Stride", StringComparison.Ordinal));
            if (shape.Original != "" && Overlaps(70))
            {
                arguments[name] = arguments[shape.Original] is Array[] rows && random.Next(2) == 0
                    ? rows.Clone()
                    : arguments[shape.Original];
                for (int dimension = 0; dimension < strides; dimension++)
                    arguments[$"{name}Stride{dimension}"] = arguments[$"{shape.Original}Stride{dimension}"];
                remarks.Add($"{name} = {shape.Original}");
                continue;
            }
            Type element = parameter.ParameterType;
            while (Containers.ElementOf(element) is { } inner) element = inner;
            arguments[name] = typeof(NestTrial).GetMethod(nameof(Make), BindingFlags.NonPublic | BindingFlags.Instance)!
                .MakeGenericMethod(element).Invoke(this, [parameter, shape, strides, parameter == damaged]);
        }
        (arguments["scale"], arguments["bias"]) = (0.7f, 5);
        Arguments = [.. parameters.Select(each =>
            arguments.TryGetValue(each.Name!, out object? value) ? value : sizes[each.Name!])];
    }

    public object?[] Arguments { get; }

    public List<Store> Stores { get; } = [];

    public Array[] Save() => [.. Stores.Select(store => store.Save())];

    public void Restore(Array[] saved)
    {
        for (int index = 0; index < saved.Length; index++) Stores[index].Restore(saved[index]);
    }

    public override string ToString() => string.Join(", ", remarks.Prepend($"{sizes}"));

    bool Overlaps(int chance) => twist.HasFlag(Twist.Overlaps) && random.Next(100) < chance;

    int Pick(params int[] choices) => choices[random.Next(choices.Length)];

    object? Make<T>(ParameterInfo parameter, ShapeAttribute shape, int strides, bool isDamaged)
        where T : unmanaged, INumber<T>
    {
        (string name, Type type, int known) = (parameter.Name!, parameter.ParameterType, Stores.Count);
        int[] extents = [.. shape.Extents.Select(extent => sizes[extent])];
        int limit = sizes[shape.Limit];
        bool hasWrongValue = isDamaged && shape.CanBeWrong;
        bool isShort = isDamaged && !hasWrongValue;

        Array Filled(string path, params int[] lengths)
        {
            var store = new Store<T>(path, shape.Content, Array.CreateInstance(typeof(T), lengths));
            Fill(store.Elements, shape.Content, limit);
            Stores.Add(store);
            return store.Items;
        }

        Array? Jagged(Type rowType, string path, int dimension, bool hasDamage)
        {
            int length = extents[dimension];
            if (hasDamage && dimension > 0 && random.Next(3) == 0) return Remark<Array?>($"{path} = null", null);
            int Part() => random.Next(length + 1);
            if (dimension + 1 == extents.Length)
            {
                return Filled(path, hasDamage ? Remark($"{path} is short", random.Next(length))
                    : shape.Content == Content.Ragged ? Pick(0, length, Part(), Part())
                    : length + Pick(0, 0, 0, 1));
            }
            var rows = (Array?[])Array.CreateInstance(rowType.GetElementType()!, length);
            int damagedRow = hasDamage ? random.Next(length) : -1;
            for (int row = 0; row < length; row++)
            {
                rows[row] = row > 0 && row != damagedRow && !shape.IsOwner(dimension) && Overlaps(20)
                    ? rows[random.Next(row)]
                    : Jagged(rowType.GetElementType()!, $"{path}[{row}]", dimension + 1, row == damagedRow);
            }
            return rows;
        }

        object? made;
        if (type.IsSZArray && type.GetElementType()!.IsArray) made = Jagged(type, name, 0, isShort);
        else if (type.IsVariableBoundArray)
        {
            int dimension = random.Next(extents.Length);
            if (isShort)
                extents[dimension] = Remark($"dimension {dimension} of {name} is short",
                    Math.Max(extents[dimension] - Pick(1, 1, 5), 0));
            made = Filled(name, extents);
        }
        else
        {
            int length = LayOut(name, shape, extents, type.IsArray ? strides : 1);
            if (isShort)
                length = Remark($"{name} is short", Math.Max(length - Pick(1, 1, extents[^1] / 2, length / 2), 0));
            made = Filled(name, length);
            if (!type.IsArray) made = Activator.CreateInstance(type, made, arguments[$"{name}Stride0"], extents[1]);
        }

        if (hasWrongValue && Stores.Count > known &&
            Stores[random.Next(known, Stores.Count)] is Store<int> { Items.Length: > 0 } wrong)
        {
            int at = random.Next(wrong.Items.Length);
            wrong.Elements[at] = shape.Content switch
            {
                Content.Divisors => 0,
                Content.Targets => WildIndex,
                _ => Pick(-1, limit, 1 << 30),
            };
            remarks.Add($"{wrong.Name}[{at}] = {wrong.Elements[at]}");
        }
        return made;
    }

    // Chooses the strides that are parameters, and returns a length that is just enough.
    int LayOut(string name, ShapeAttribute shape, int[] extents, int strides)
    {
        int size = 1, last = 0;
        for (int dimension = extents.Length - 1; dimension >= 0; dimension--)
        {
            int full = dimension < strides ? size + Pick(0, 0, 1, 3) : size, stride = full;
            if (dimension < strides)
            {
                if (!shape.IsOwner(dimension) && Overlaps(60))
                    stride = shape.HasOwnerAfter(dimension) ? 0 : Pick(0, size / 2, size - 1, size - 1);
                arguments[$"{name}Stride{dimension}"] = Remark($"{name}Stride{dimension} = {stride}", stride);
            }
            last += (extents[dimension] - 1) * stride;
            size = full * Math.Max(extents[dimension], 1);
        }
        return extents.Contains(0) ? 0 : last + 1;
    }

    TValue Remark<TValue>(string remark, TValue value)
    {
        remarks.Add(remark);
        return value;
    }

    void Fill<T>(Span<T> elements, Content content, int limit) where T : unmanaged, INumber<T>
    {
        if (content is Content.Totals or Content.Tickets) return;
        if (content is Content.Numbers or Content.Entries or Content.Ragged)
        {
            T[] pool = twist.HasFlag(Twist.Ties) ? Pool<T>.Coarse : Pool<T>.Fine;
            for (int done = 0, count; done < elements.Length; done += count)
            {
                count = Math.Min(elements.Length - done, pool.Length / 2 - 1);
                pool.AsSpan(random.Next(pool.Length / 2), count).CopyTo(elements[done..]);
            }
            return;
        }
        // With a gap, one row has half of all the entries.
        double gap = content == Content.Starts && random.Next(3) == 0 ? 0.5 : 0;
        double Start(double share) => share * (1 - gap) + (share > 0.1 ? gap : 0);
        // Without any valid index, a target must be out of range in any array.
        foreach (ref T element in elements)
        {
            element = T.CreateTruncating(content == Content.Divisors ? random.Next(1, 60)
                : content == Content.Starts ? (int)(limit * Start(Math.Pow(random.NextDouble(), 4)))
                : limit == 0 ? WildIndex
                : random.Next(limit));
        }
        if (content == Content.Starts) elements.Sort();
    }

    // Copying from these is much quicker than drawing each number.
    static class Pool<T> where T : INumber<T>
    {
        static readonly bool IsReal = T.CreateTruncating(0.5) != T.Zero;

        public static readonly T[] Fine = Draw(random =>
            IsReal ? random.NextDouble() * 4 - 2 : random.Next(-30_000, 30_000));

        public static readonly T[] Coarse = Draw(random => random.Next(1000) switch
        {
            0 when IsReal => double.NaN,
            1 when IsReal => double.PositiveInfinity,
            < 100 => -0.0,
            _ => random.Next(-2, 3),
        });

        static T[] Draw(Func<Random, double> next)
        {
            var random = new Random(1);
            return [.. Enumerable.Range(0, 1 << 14)
                .Select(_ => IsReal ? T.CreateTruncating(next(random)) : T.CreateTruncating((long)next(random)))];
        }
    }
}

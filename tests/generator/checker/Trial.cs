using System.Numerics;
using System.Reflection;

/// <summary>Arguments for a kernel. Every third trial has extreme values, and every second joins twins.</summary>
sealed class Trial
{
    // With this many more than 4n elements, only the indices that are meant to be dangerous are out of range.
    const int SpareElements = 300;

    static readonly double[] Fractions =
        [double.PositiveInfinity, double.NegativeInfinity, -0.0, 1e-42, 1e-310, 3e9, -3e9, 1e19, 2.5, 1e38];

    readonly Random random;
    readonly ParameterInfo[] parameters;
    readonly object[] values;
    readonly int n;
    readonly bool isExtreme, hasExtremeIndices, joinsTwins;

    public Trial(MethodInfo kernel, int number, int size)
    {
        (random, parameters, n) = (new Random(number), kernel.GetParameters(), size);
        (isExtreme, hasExtremeIndices, joinsTwins) = (number % 3 == 2, number % 6 == 4, number % 2 == 1);
        values = Array.ConvertAll(parameters, Make);
        Lengths = Array.ConvertAll(values, value => value is Array array ? array.Length : 0);
    }

    /// <summary>Of each parameter that is an array; -1 makes it null.</summary>
    public int[] Lengths { get; }

    public int[] Arrays =>
        [.. Enumerable.Range(0, values.Length).Where(index => values[index] is Array && !IsJoined(index))];

    /// <summary>A fresh copy.</summary>
    public object?[] Arguments()
    {
        var arguments = new object?[values.Length];
        for (int index = 0; index < values.Length; index++)
        {
            arguments[index] = values[index] switch
            {
                _ when IsJoined(index) => arguments[index - 1],
                Array array => Containers.Wrap(parameters[index].ParameterType, array, Lengths[index]),
                Settings settings => settings with { },
                var value => value,
            };
        }
        return arguments;
    }

    public override string ToString() => string.Join(", ", parameters.Select((parameter, index) =>
        IsJoined(index) ? $"{parameter.Name} = {parameters[index - 1].Name}"
        : values[index] is Array ? $"{parameter.Name}[{Lengths[index]}]"
        : $"{parameter.Name} = {values[index]}"));

    bool IsJoined(int index) => joinsTwins && parameters[index].Name!.EndsWith("Twin", StringComparison.Ordinal);

    int Pick(params int[] choices) => choices[random.Next(choices.Length)];

    object Make(ParameterInfo parameter) => parameter.Name switch
    {
        "n" => n,
        "m" => random.Next(10),
        "start" => Pick(0, 3, -5, int.MaxValue - n, int.MinValue),
        "shift" => hasExtremeIndices ? Pick(-1, int.MaxValue, int.MaxValue - n + 1, int.MinValue) : random.Next(4),
        "stride" => hasExtremeIndices ? Pick(1, -1, 1 << 30, int.MaxValue) : random.Next(4),
        "settings" => new Settings { Count = Next<int>(), Scale = Next<float>() },
        _ when Containers.ElementOf(parameter.ParameterType) is { } element => Fill(element, 4 * n + SpareElements),
        _ => Fill(parameter.ParameterType, 1).GetValue(0)!,
    };

    Array Fill(Type type, int length) => type == typeof(Cell)
        ? Enumerable.Range(0, length).Select(_ => new Cell(Next<int>(), Next<float>())).ToArray()
        : (Array)typeof(Trial).GetMethod(nameof(Numbers), BindingFlags.NonPublic | BindingFlags.Instance)!
            .MakeGenericMethod(type).Invoke(this, [length])!;

    T[] Numbers<T>(int length) where T : INumber<T>, IMinMaxValue<T>
    {
        var numbers = new T[length];
        for (int index = 0; index < length; index++) numbers[index] = Next<T>();
        return numbers;
    }

    T Next<T>() where T : INumber<T>, IMinMaxValue<T>
    {
        bool isFloat = typeof(T) == typeof(float) || typeof(T) == typeof(double);
        return (isExtreme ? random.Next(8) : -1) switch
        {
            0 => T.MinValue,
            1 => T.MaxValue,
            2 => T.Zero - T.CreateTruncating(random.Next(3)),
            3 when isFloat => T.CreateTruncating(double.NaN),
            4 when isFloat => T.CreateTruncating(Fractions[random.Next(Fractions.Length)]),
            3 or 4 => T.CreateTruncating(random.NextInt64(long.MinValue, long.MaxValue)),
            _ when isFloat => T.CreateTruncating(random.Next(-40, 400) / 7.0),
            _ => T.CreateTruncating(random.Next(1, 60)),
        };
    }
}

/// <summary>
/// Copies a workload's flat arrays into the forms that its kernel takes, and the outputs back. If one output goes
/// through it, all must. The copies are not reset between timed runs, so the kernel must take the same time again.
/// </summary>
public sealed class Reshaper
{
    Action? collect;

    /// <param name="arrays">The flat arrays. Any other object among the arguments is kept resident.</param>
    public static Job Arrange(object[] arrays, Func<Reshaper, object[]> makeArguments)
    {
        Reshaper reshaper = new();
        object[] arguments = makeArguments(reshaper);
        return Job.Of(arguments) with
        {
            Graphs = [.. arguments.Where(argument => argument is not ValueType).Except(arrays)],
            Collect = reshaper.collect,
        };
    }

    public T[] Flat<T>(Data data) => Filled(new T[data.Values.Length], data);

    public T[,] Rectangular<T>(Data data, int columns) => Filled(new T[data.Values.Length / columns, columns], data);

    public T[][] Jagged<T>(Data data, int columns)
    {
        T[][] rows = new T[data.Values.Length / columns][];
        for (int row = 0; row < rows.Length; row++) rows[row] = data.As<T>().AsSpan(row * columns, columns).ToArray();
        if (data.IsOutput) collect += () => Parallel.For(0, rows.Length, i => rows[i].CopyTo(data.Values, i * columns));
        return rows;
    }

    TArray Filled<TArray>(TArray numbers, Data data) where TArray : class
    {
        Array array = (Array)(object)numbers;
        Buffer.BlockCopy(data.Values, 0, array, 0, (int)data.Bytes);
        if (data.IsOutput) collect += () => Buffer.BlockCopy(array, 0, data.Values, 0, (int)data.Bytes);
        return numbers;
    }
}

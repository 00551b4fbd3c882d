using System.Reflection;
using System.Runtime.InteropServices;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Holds the launches of one kernel against its twin in .NET.</summary>
sealed class NumberComparison(MethodInfo kernel, MethodInfo twin, HybRunner runner) : Comparison
{
    static readonly int[] Sizes = [37, 1031, 19, 0, 130, 7, 255, 3, 64, 1, 33, 16];

    readonly Delegate launch = Bind(runner, kernel);

    public override string? Run()
    {
        for (int number = 0; number < Sizes.Length; number++)
        {
            var trial = new Trial(kernel, number, Sizes[number]);
            if (number >= Sizes.Length / 2) runner.SetDistrib(1 + number % 3, number % 4 == 3 ? 13 : 32);
            Reference.blockDim.x = runner.BlockDimX;
            if ((Compare(trial) ?? CompareAtLimits(trial, number)) is { } difference)
                return $"{difference}; with {trial}";
        }
        return null;
    }

    // Checks that were moved or removed go wrong where an array is just long enough, or one element short.
    string? CompareAtLimits(Trial trial, int number)
    {
        int[] arrays = trial.Arrays;
        if (Throws(trial)) return null;
        foreach (int array in arrays)
        {
            int tooShort = -2, enough = trial.Lengths[array];
            while (enough - tooShort > 1)
            {
                trial.Lengths[array] = (tooShort + enough) / 2;
                if (Throws(trial)) tooShort = trial.Lengths[array];
                else enough = trial.Lengths[array];
            }
            trial.Lengths[array] = enough;
        }
        if (Compare(trial) is { } difference) return difference;
        trial.Lengths[arrays[number % arrays.Length]]--;
        return Compare(trial);
    }

    bool Throws(Trial trial)
    {
        Reference.Parallel.StopsAtFirst = true;
        object?[] arguments = trial.Arguments();
        bool throws = Thrown(() => twin.Invoke(null, arguments)).Length > 0;
        Release(arguments);
        Reference.Parallel.StopsAtFirst = false;
        return throws;
    }

    string? Compare(Trial trial)
    {
        object?[] want = trial.Arguments(), got = trial.Arguments();
        Exception[] allowed = Thrown(() => twin.Invoke(null, want)), thrown = Thrown(() => launch.DynamicInvoke(got));
        (want, got) = (Results(want), Results(got));
        string? otherFault = CompareFaults(allowed, thrown);
        if (allowed.Length + thrown.Length > 0) return otherFault;
        return kernel.GetParameters()
            .Select(parameter => Differ(want[parameter.Position], got[parameter.Position]) is { } difference
                ? $"{parameter.Name}{difference}"
                : null)
            .FirstOrDefault(difference => difference is not null);
    }

    static object?[] Results(object?[] arguments)
    {
        object?[] results = Array.ConvertAll(arguments, Containers.Unwrap);
        Release(arguments);
        return results;
    }

    static void Release(object?[] arguments)
    {
        foreach (IDisposable resident in arguments.OfType<IDisposable>()) resident.Dispose();
    }

    static string? Differ(object? want, object? got)
    {
        if (want is not Array wanted) return AreSame(want, got) ? null : $": want {want}, got {got}";
        var actual = (Array)got!;
        if (wanted is not Cell[] && Bytes(wanted).SequenceEqual(Bytes(actual))) return null;
        for (int index = 0; index < wanted.Length; index++)
        {
            if (Differ(Parts(wanted.GetValue(index)), Parts(actual.GetValue(index))) is { } difference)
                return $"[{index}]{difference}";
        }
        return null;
    }

    static Span<byte> Bytes(Array array) =>
        MemoryMarshal.CreateSpan(ref MemoryMarshal.GetArrayDataReference(array), Buffer.ByteLength(array));

    static object? Parts(object? value) => value is Cell cell ? (cell.Whole, cell.Small, cell.Real, cell.Spare) : value;

    // Equals takes any NaN for any other, as it should here, but also -0 for 0.
    static bool AreSame(object? want, object? got) => Equals(want, got) && $"{want}" == $"{got}";
}

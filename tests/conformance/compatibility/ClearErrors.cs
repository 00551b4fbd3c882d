using System;
using Hybridizer.Runtime.CUDAImports;

// Flavors that were not built are errors that say so. The folder's other cases use Throws too.
public class ClearErrors : Case
{
    public static void Throws<TException>(Action action, string phrase) where TException : Exception
    {
        try
        {
            action();
        }
        catch (TException error)
        {
            Expect.True(error.Message.Contains(phrase), $"'{phrase}' is not in the message: {error.Message}");
            return;
        }
        throw new Mismatch($"no {typeof(TException).Name} was thrown");
    }

    public override void Check(HybRunner runner)
    {
        string? forced = Environment.GetEnvironmentVariable("HYBRIDIZER_FLAVOR");
        Environment.SetEnvironmentVariable("HYBRIDIZER_FLAVOR", null);
        try
        {
            Throws<ApplicationException>(() => HybRunner.AVX("Absent_AVX.dll"), "AVX");
            Throws<ApplicationException>(() => HybRunner.AVX512("Absent_AVX512.dll"), "AVX512");
        }
        finally
        {
            Environment.SetEnvironmentVariable("HYBRIDIZER_FLAVOR", forced);
        }
    }
}

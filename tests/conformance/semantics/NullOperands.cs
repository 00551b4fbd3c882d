using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A null that no instruction reads at once is a fault all the same.
public class NullOperands : Case
{
    public class Counter
    {
        public int Count;

        public int Next() => ++Count;
    }

    public sealed class Refusal(string message) : SystemException(message);

    [EntryPoint]
    public static void Run(int way, Counter? counter, string[]? parts, int[] results)
    {
        Refusal? error = way < 0 ? new Refusal("made") : null;
        if (way <= 0) throw error!;
        if (way == 1) results[0] = new Func<int>(counter!.Next)();
        if (way == 2) results[0] = string.Concat(parts!).Length;
    }

    // Only its name is that of something which cannot be null.
    [EntryPoint]
    public static void NamedThis(Counter? @this, int[] results) =>
        Parallel.For(0, results.Length, i => results[i] = @this?.Count ?? -1);

    public override void Check(HybRunner runner)
    {
        int[] counts = new int[2];
        runner.Bind(NamedThis)(null, counts);
        Expect.Same([-1, -1], counts, "@this");

        // For a delegate .NET throws ArgumentException.
        Type[] want =
        [
            typeof(Refusal), typeof(NullReferenceException), typeof(NullReferenceException),
            typeof(ArgumentNullException),
        ];
        for (int way = -1; way <= 2; way++)
        {
            try
            {
                runner.Bind(Run)(way, null, null, new int[1]);
                throw new Mismatch($"way {way} did not throw");
            }
            catch (SystemException error)
            {
                Expect.Same(want[way + 1], error.GetType(), $"way {way}");
            }
        }
    }
}

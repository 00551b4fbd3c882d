using System;
using System.Numerics;
using Hybridizer.Runtime.CUDAImports;

// An `object` of the host may be of a type that only the kernel names. It is recognised or refused, and never mistaken.
public class ForeignObjects : Case
{
    [EntryPoint]
    public static void Recognise(object[] values, Vector3 fallback, int[] results)
    {
        for (int i = 0; i < values.Length; i++)
        {
            results[i] = (values[i] ?? new Version(8, 9)) switch
            {
                Version version => version.Minor,
                Vector3 vector => (int)vector.Y,
                nint number => (int)number,
                _ => (int)fallback.X,
            };
        }
    }

    [EntryPoint]
    public static void Refuse(int way, object value, int[] results)
    {
        if (way == 0) results[0] = ((object[])(way >= 0 ? new[] { results } : value)).Length;
        if (way == 1) results[0] = ((int?)(way > 0 ? DayOfWeek.Friday : value)).GetValueOrDefault();
    }

    public override void Check(HybRunner runner)
    {
        int[] results = new int[5];
        runner.Bind(Recognise)([new Version(1, 2), new Vector3(3, 4, 5), (nint)6, 7L, null!], -Vector3.One, results);
        Expect.Same([2, 4, 6, -1, 9], results);

        for (int way = 0; way < 2; way++)
        {
            try
            {
                runner.Bind(Refuse)(way, "", results);
                throw new Mismatch($"way {way} did not throw");
            }
            catch (SystemException error)
            {
                Type want = way == 1 ? typeof(InvalidCastException) : typeof(NotSupportedException);
                Expect.Same(want, error.GetType(), $"way {way}");
            }
        }
    }
}

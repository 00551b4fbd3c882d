using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using Hybridizer.Runtime.CUDAImports;

// An enumerator that a query or an iterator disposes on its way to a catch is closed afterwards.
public class DisposedEnumerators : Case
{
    sealed class Once(IEnumerator<int> only) : IEnumerable<int>
    {
        public IEnumerator<int> GetEnumerator() => only;

        IEnumerator IEnumerable.GetEnumerator() => only;
    }

    static IEnumerable<int> Quotients(IEnumerator<int> divisors)
    {
        using (divisors)
            while (divisors.MoveNext()) yield return 12 / divisors.Current;
    }

    [EntryPoint]
    static void Resume(int[] values, bool[] isOpen)
    {
        IEnumerator<int> first = values.Select(v => v - 2).GetEnumerator(), second = values.Select(v => v - 3).GetEnumerator();
        try
        {
            values[0] = new Once(first).Sum(v => 12 / v);
        }
        catch (DivideByZeroException)
        {
            isOpen[0] = first.MoveNext();
        }
        try
        {
            foreach (int quotient in Quotients(second)) values[0] += quotient;
        }
        catch (DivideByZeroException)
        {
            isOpen[1] = second.MoveNext();
        }
    }

    public override void Check(HybRunner runner)
    {
        bool[] want = [true, true], got = [true, true];
        Resume([1, 2, 3, 4], want);
        runner.Bind(Resume)([1, 2, 3, 4], got);
        Expect.Same(want, got);
    }
}

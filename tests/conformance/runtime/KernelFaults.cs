using System;
using System.Runtime.CompilerServices;
using Hybridizer.Runtime.CUDAImports;

// Each fault reaches the host as its .NET exception with the C# line, and the next launch works.
public class KernelFaults : Case
{
    public class Animal;

    public sealed class Cat : Animal;

    public sealed class Dog : Animal;

    public sealed class LimitException(int limit) : Exception("over the limit")
    {
        public int Limit => limit;
    }

    static int Here([CallerLineNumber] int line = 0) => line;

    static readonly int FirstCaseLine = Here() + 7;

    [EntryPoint]
    public static void Run(int which, int[] values, int[] missing, Animal animal, Animal[] cats)
    {
        switch (which)
        {
            case 0: values[0] = values[values[1]]; break;
            case 1: values[0] = missing.Length; break;
            case 2: values[0] = 1 / values[0]; break;
            case 3: values[0] = checked(values[1] * int.MaxValue); break;
            case 4: cats[0] = (Cat)animal; break;
            case 5: ((Animal[])new Cat[values[1]])[0] = animal; break;
            case 6: throw new InvalidOperationException("a literal");
            case 7: throw new ArgumentException($"bad value {values[1]:D4}");
            case 8: throw new LimitException(values[1]);
            case 9: throw new AggregateException("several");
            case 10: throw new FormatException("");
            case 11: cats[0] = animal; break;
            default: values[0] = which; break;
        }
    }

    [EntryPoint]
    public static void OneThread(int[] values) => values[blockIdx.x == 2 && threadIdx.x == 5 ? -1 : 0] = 1;

    [EntryPoint]
    public static void ThrowsAfterLoop(int[] values, int count)
    {
        System.Threading.Tasks.Parallel.For(0, count, i => values[i] = i);
        throw new FormatException();
    }

    public override void Check(HybRunner runner)
    {
        (Type Type, string Text)[] faults =
        [
            (typeof(IndexOutOfRangeException), "77"),
            (typeof(NullReferenceException), "null"),
            (typeof(DivideByZeroException), "zero"),
            (typeof(OverflowException), "overflow"),
            (typeof(InvalidCastException), nameof(Cat)),
            (typeof(ArrayTypeMismatchException), "array"),
            (typeof(InvalidOperationException), "a literal"),
            (typeof(ArgumentException), "bad value 0077"),
            (typeof(LimitException), ""),
            (typeof(AggregateException), "several"),
            (typeof(FormatException), "The kernel threw System.FormatException. At"),
        ];
        var run = runner.Bind(Run);
        for (int which = 0; which < faults.Length; which++)
        {
            int[] values = [0, 77];
            Expect.Throws(faults[which].Type, () => run(which, values, null, new Animal(), new Cat[1]),
                faults[which].Text, $"{nameof(KernelFaults)}.cs({FirstCaseLine + which},");
            run(100 + which, values, null, null, null);
            Expect.Same(100 + which, values[0], $"the launch after fault {which}");
        }
        Expect.Throws<ArrayTypeMismatchException>(() => run(11, null, null, new Animal(), new Dog[1]),
            $"{nameof(KernelFaults)}.cs({FirstCaseLine + 11},");
        Expect.Throws<IndexOutOfRangeException>(() => runner.Bind(OneThread, 4, 8)(new int[1]),
            "block (2, 0, 0), thread (5, 0, 0)", nameof(OneThread));
        var throwsAfterLoop = runner.Bind(ThrowsAfterLoop);
        int[] many = new int[1 << 20];
        Expect.Throws<IndexOutOfRangeException>(() => throwsAfterLoop(many, many.Length + 1), nameof(ThrowsAfterLoop));
        Expect.Throws<FormatException>(() => throwsAfterLoop(many, many.Length), nameof(ThrowsAfterLoop));
    }
}

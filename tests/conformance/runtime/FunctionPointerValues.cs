using System;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A function pointer has the same value in a kernel and on the host.
public unsafe class FunctionPointerValues : Case
{
    struct Slot
    {
        public delegate*<int, int> Function;
    }

    static int Twice(int x) => 2 * x;

    static int Negate(int x) => -x;

    static int Name<T>(int x) => x + (typeof(T) == typeof(string) ? 1 : 2);

    static int HostOnly(int x) => x + Environment.ProcessId;

    [EntryPoint]
    static void Choose(Slot[] slots, nint[] numbers)
    {
        Parallel.For(0, slots.Length, i => slots[i].Function = i % 2 == 0 ? &Twice : &Negate);
        numbers[0] = (nint)(delegate*<int, int>)&Name<string>;
        numbers[1] = (nint)(delegate*<double, double>)&Math.Sqrt;
    }

    [EntryPoint]
    static void Use(Slot[] slots, int[] results)
    {
        results[0] = (nint)slots[0].Function == (nint)(delegate*<int, int>)&Twice ? 1 : 0;
        results[1] = slots[0].Function(21);
        (slots[0], slots[1]) = (slots[1], slots[0]);
    }

    public override void Check(HybRunner runner)
    {
        var slots = new Slot[2];
        nint[] numbers = new nint[2];
        runner.Bind(Choose)(slots, numbers);
        Expect.Same([10, -5], new[] { slots[0].Function(5), slots[1].Function(5) }, "made by a kernel");
        Expect.Same(6, ((delegate*<int, int>)numbers[0])(5), "generic");
        Expect.Same(3.0, ((delegate*<double, double>)numbers[1])(9), "of .NET");
        Expect.True(numbers[0] == (nint)(delegate*<int, int>)&Name<string>, "the host's address");

        slots[0].Function = &Twice;
        slots[1].Function = &HostOnly;
        int[] results = new int[2];
        runner.Bind(Use)(slots, results);
        Expect.Same([1, 42], results, "made by the host");
        Expect.Same(HostOnly(1), slots[0].Function(1), "passed through");
    }
}

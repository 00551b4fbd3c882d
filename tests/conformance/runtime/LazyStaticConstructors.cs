using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A static constructor runs when a launch comes to its class, and the launch's stores are applied once.
public class LazyStaticConstructors : Case
{
    const int Count = 1000;

    static class Config
    {
        public static int Size, Runs, Given;
    }

    static class Table<T>
    {
        public static readonly int Value;

        static Table()
        {
            Value = Config.Size * 2;
            Config.Runs++;
        }
    }

    static class Initialisers
    {
        public static readonly int[] Values = [Config.Size];
    }

    static class Broken
    {
        static Broken() => throw new FormatException("broken");

        public static int One() => 1;
    }

    static class Overrun
    {
        public static readonly int[] Squares = new int[4];

        static Overrun()
        {
            for (int i = 0; i <= 4; i++) Squares[i] = i * i;
        }
    }

    static class Reader
    {
        public static readonly int Value;

        static Reader() => Value = Config.Given + 1;
    }

    static class Writer
    {
        static Writer() => Config.Given = 100;

        public static void Ensure() { }
    }

    static class Talker
    {
        static Talker() => Console.Write("b");

        public static void Ensure() { }
    }

    sealed class Shape
    {
        static readonly int Scale;

        static Shape() => Scale = Config.Size;

        public int Area() => Scale;
    }

    [EntryPoint]
    public static void Add<T>(int[] values, int last) =>
        Parallel.For(0, values.Length, i => values[i] += i == last ? Table<T>.Value : 1);

    [EntryPoint]
    public static void AddByBlock(int[] values, bool isReady)
    {
        Interlocked.Increment(ref values[0]);
        CUDAIntrinsics.__syncthreads();
        if (isReady && threadIdx.x == 3) Interlocked.Add(ref values[1], Table<char>.Value);
    }

    [EntryPoint]
    public static void AddUnderLock(int[] gate, int[] sum) => Parallel.For(0, 20, _ =>
    {
        while (Interlocked.CompareExchange(ref gate[0], 1, 0) != 0) { }
        sum[0] += Table<short>.Value;
        Interlocked.Exchange(ref gate[0], 0);
    });

    [EntryPoint]
    public static void ReadInitialised(int[] result, bool isReady) => result[0] = isReady ? Initialisers.Values[0] : -1;

    [EntryPoint]
    public static void Fail(IntResidentArray values, bool fails)
    {
        values[0]++;
        if (fails) values[1] = Broken.One();
        if (values[0] < 0) values[1] = Overrun.Squares[1];
    }

    [EntryPoint]
    public static void WriteThenUse(int[] result, int given)
    {
        Config.Given = given;
        result[0] += Reader.Value;
    }

    [EntryPoint]
    public static void ReadAround(int[] result)
    {
        result[0] = Config.Given;
        Writer.Ensure();
        result[1] = Config.Given;
    }

    [EntryPoint]
    public static void Talk()
    {
        Console.Write("a");
        Talker.Ensure();
        Console.Write("c");
    }

    [EntryPoint]
    static void Measure(Shape shape, int[] result) => result[0] = shape.Area();

    [EntryPoint]
    public static void Step(IntResidentArray values, int amount) =>
        values[0] += values[1] > 0 ? Table<double>.Value : amount;

    [EntryPoint]
    public static void Double(IntResidentArray values) => values[0] *= 2;

    public override void Check(HybRunner runner)
    {
        WaitsUntilReached(runner);
        KeepsResidentData(runner);
        Throws(runner);
        KeepsTheOrder(runner);
        WaitsInRecordings(runner);
    }

    static void WaitsUntilReached(HybRunner runner)
    {
        int[] values = new int[Count], result = [0], sums = [0, 0];
        var add = runner.Bind(Add<int>);
        var addByBlock = runner.Bind(AddByBlock, 2, 32);
        add(values, -1);
        addByBlock(sums, false);
        runner.Bind(ReadInitialised)(result, false);
        Expect.Same(0, Config.Runs, "constructors run by launches that skip them");

        Config.Size = 21;
        add(values, Count - 1);
        add(values, Count - 1);
        Expect.Same([3, 3, 85], new[] { values[0], values[^2], values[^1] });
        addByBlock(sums, true);
        Expect.Same([128, 84], sums);
        Expect.Same(2, Config.Runs, "constructors run");
        runner.Bind(ReadInitialised)(result, true);
        Expect.Same(21, result[0], "an initialiser");

        runner.Bind(AddUnderLock)([0], result);
        Expect.Same(21 + 20 * 42, result[0], "under a lock");

        var shape = new Shape();
        Config.Size = 5;
        runner.Bind(Measure)(shape, result);
        Expect.Same(21, result[0], "a class that the host has initialised");
    }

    static void KeepsResidentData(HybRunner runner)
    {
        using var resident = new IntResidentArray(Count);
        runner.Wrap(typeof(LazyStaticConstructors)).Add<long>(resident, -1);
        runner.Wrap(typeof(LazyStaticConstructors)).Add<long>(resident, Count - 1);
        Expect.Same([2, 2, 11], new[] { resident[0], resident[Count - 2], resident[Count - 1] }, "resident");

        int[] values = new int[Count];
        using (runner.KeepResident(values)) runner.Bind(Add<byte>)(values, Count - 1);
        Expect.Same([1, 1, 10], new[] { values[0], values[^2], values[^1] }, "kept");
    }

    static void Throws(HybRunner runner)
    {
        using var values = new IntResidentArray(2);
        var fail = runner.Bind(Fail);
        for (int round = 0; round < 2; round++)
        {
            fail(values, false);
            Exception? cause = null;
            try
            {
                fail(values, true);
            }
            catch (TypeInitializationException failure)
            {
                cause = failure.InnerException;
            }
            Expect.True(cause is FormatException, "the constructor's exception");
        }
        Expect.Same(4, values[0], "stores ahead of the exception");
        values[0] = -9;
        Expect.Throws<TypeInitializationException>(() => fail(values, false), nameof(Overrun));
    }

    static void KeepsTheOrder(HybRunner runner)
    {
        int[] result = [1, 0];
        runner.Bind(WriteThenUse)(result, 6);
        Expect.Same(8, result[0], "a constructor that reads what the kernel wrote");
        runner.Bind(ReadAround)(result);
        Expect.Same([6, 100], result, "a constructor that writes what the kernel read");

        TextWriter console = Console.Out;
        var text = new StringWriter();
        Console.SetOut(text);
        try
        {
            runner.Bind(Talk)();
            runner.Bind(Talk)();
        }
        finally
        {
            Console.SetOut(console);
        }
        Expect.Same("abcac", text.ToString());
    }

    static void WaitsInRecordings(HybRunner runner)
    {
        using var values = new IntResidentArray(2);
        using HybRecording steps = runner.Record(() =>
        {
            runner.Bind(Double)(values);
            runner.Bind(Step)(values, 3);
            runner.Bind(Double)(values);
        });
        steps.Replay();
        Expect.Same(6, values[0], "a replay that skips the class");
        (Config.Size, values[1]) = (50, 1);
        steps.Replay();
        Expect.Same(224, values[0], "the replay that comes to it");
        steps.Replay();
        Expect.Same(1096, values[0], "a later replay");
    }
}

using System.Diagnostics;
using System.Numerics;
using System.Runtime.CompilerServices;
using Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Arrays of objects that start and end on the host, beside what one would write by hand: gather their numbers into
/// pinned memory on all cores, copy, launch, copy and scatter.
/// </summary>
public sealed unsafe class ObjectGraphs : ProgramBenchmark
{
    const int FlatCount = 1 << 20, NestedCount = 500_000, Growth = 10;

    // A body's type and fields, and its place in the array.
    const int BodyBytesOnDevice = 32 + 8;

    double flat, nested, growth, bytes, keptGrowth;

    public struct Motion
    {
        public Vector3 Position, Velocity;
        public float Mass;
    }

    public sealed class Body
    {
        public Motion Motion;
    }

    public sealed class Account
    {
        public float Balance, Rate;
    }

    public sealed class Customer
    {
        public required Account Account;
        public required float[] Payments;
        public required string Name;
        public int Score;
    }

    public struct FlatCustomer
    {
        public float Balance, Rate;
        public int Score, NameLength;
        public fixed float Payments[4];
        public fixed char Name[8];
    }

    [EntryPoint]
    public static void Move(Body[] bodies) => Parallel.For(0, bodies.Length, i => Advance(ref bodies[i].Motion));

    [EntryPoint]
    public static void MoveList(List<Body> bodies) => Parallel.ForEach(bodies, body => Advance(ref body.Motion));

    [EntryPoint]
    public static void MoveFlat(Motion* motions, int count) => Parallel.For(0, count, i => Advance(ref motions[i]));

    [EntryPoint]
    public static void Bill(Customer[] customers) => Parallel.For(0, customers.Length, i =>
    {
        Customer each = customers[i];
        each.Score += Settle(ref each.Account.Balance, each.Account.Rate, each.Payments, each.Name);
    });

    [EntryPoint]
    public static void BillFlat(FlatCustomer* customers, int count) => Parallel.For(0, count, i =>
    {
        FlatCustomer* each = customers + i;
        each->Score += Settle(ref each->Balance, each->Rate, new(each->Payments, 4), new(each->Name, each->NameLength));
    });

    public override Action<HybRunner> Check => runner =>
    {
        TimeFlat(runner, 20_000, rounds: 1);
        TimeNested(runner, 20_000, rounds: 1);
    };

    public override IEnumerable<(string, string)> Run(HybRunner runner, cudaStream_t stream)
    {
        // This comes first, since the runtime holds the memory of a large launch for the next.
        (double large, bytes) = TimeLarge(runner, Growth * FlatCount);
        double[] small = TimeFlat(runner, FlatCount, Measure.Rounds);
        double[] deep = TimeNested(runner, NestedCount, Measure.Rounds);
        double keptFew = TimeKept(runner, NestedCount / 100), keptMany = TimeKept(runner, NestedCount);
        (flat, nested) = (small[1] / small[0], deep[1] / deep[0]);
        (growth, keptGrowth) = (large / small[1], keptMany - keptFew);
        return
        [
            ("1M objects, by hand", $"{small[0]:F2} ms"), ("1M objects, C#", $"{small[1]:F2} ms"),
            ("10M objects, C#", $"{large:F2} ms"),
            ("500,000 nested, by hand", $"{deep[0]:F2} ms"), ("500,000 nested, C#", $"{deep[1]:F2} ms"),
            ("5,000 in a kept list, C#", $"{keptFew:F3} ms"), ("500,000 in a kept list, C#", $"{keptMany:F3} ms"),
        ];
    }

    public override void Judge(Report report)
    {
        report.Target("Objects, host to host", "within 4x of gather, copy and scatter by hand",
            $"flat {Report.Ratio(flat)}, nested {Report.Ratio(nested)}", flat <= 4 && nested <= 4);
        report.Target("Memory of a launch on 10M objects", "at most 64 bytes each beyond their copy",
            $"{bytes:F0} bytes", bytes <= 64);
        report.Target("Ten times the objects", "at most 15 times the time", Report.Ratio(growth),
            growth <= 1.5 * Growth);
        report.Target("A kept list, 100 times as long", "at most 0.1 ms more", $"{keptGrowth:F3} ms",
            keptGrowth <= 0.1);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static void Advance(ref Motion motion)
    {
        motion.Velocity += new Vector3(0, -0.1f, 0) - motion.Velocity * (0.01f / motion.Mass);
        motion.Position += motion.Velocity * 0.01f;
    }

    static int Settle(ref float balance, float rate, Span<float> payments, ReadOnlySpan<char> name)
    {
        balance += payments[0] * rate;
        payments[1] += rate;
        return name.Length + name[^1];
    }

    static Body[] MakeBodies(int count) => [.. Enumerable.Range(0, count).Select(i =>
        new Body { Motion = new Motion { Velocity = new Vector3(i % 7, 1, 2), Mass = 1 + i % 5 } })];

    static Customer[] MakeCustomers(int count) => [.. Enumerable.Range(0, count).Select(i =>
        new Customer { Account = new Account { Rate = i % 3 }, Payments = [i % 11, 1, 2, 3], Name = $"c{i}" })];

    static double[] TimeFlat(HybRunner runner, int count, int rounds)
    {
        var launch = runner.Bind(MoveFlat);
        using var staging = new Staging<Motion>(runner, count);
        void ByHand(Body[] bodies) => staging.Cross(i => staging.Host[i] = bodies[i].Motion,
            () => launch(staging.Device, count), i => bodies[i].Motion = staging.Host[i]);
        return Time(() => MakeBodies(count), Move, ByHand, runner.Bind(Move), body => body.Motion, rounds);
    }

    static double[] TimeNested(HybRunner runner, int count, int rounds)
    {
        var launch = runner.Bind(BillFlat);
        using var staging = new Staging<FlatCustomer>(runner, count);
        void ByHand(Customer[] customers) => staging.Cross(i => Gather(customers[i], staging.Host + i),
            () => launch(staging.Device, count), i => Scatter(staging.Host + i, customers[i]));
        return Time(() => MakeCustomers(count), Bill, ByHand, runner.Bind(Bill),
            each => (each.Score, each.Account.Balance, each.Payments[1]), rounds);
    }

    static void Gather(Customer from, FlatCustomer* to)
    {
        (to->Balance, to->Rate, to->Score) = (from.Account.Balance, from.Account.Rate, from.Score);
        to->NameLength = from.Name.Length;
        from.Payments.CopyTo(new Span<float>(to->Payments, 4));
        from.Name.CopyTo(new Span<char>(to->Name, 8));
    }

    static void Scatter(FlatCustomer* from, Customer to)
    {
        (to.Account.Balance, to.Score) = (from->Balance, from->Score);
        new Span<float>(from->Payments, 4).CopyTo(to.Payments);
    }

    static double[] Time<T, TValue>(Func<T[]> make, Action<T[]> reference, Action<T[]> byHand, Action<T[]> ours,
        Func<T, TValue> value, int rounds)
    {
        T[] want = make(), objects = make();
        Action<T[]>[] contenders = [byHand, ours];
        foreach (Action<T[]> contender in contenders)
        {
            reference(want);
            contender(objects);
            if (!want.Select(value).SequenceEqual(objects.Select(value)))
                throw new InvalidOperationException(
                    $"{(contender == ours ? "C#" : "By hand")}: wrong {typeof(T).Name}");
        }
        GC.Collect();
        if (rounds > 1) Measure.WarmUp(() => (byHand + ours)(objects));
        return Measure.Medians(contenders, contender => Measure.OnHost(() => contender(objects)), rounds);
    }

    // Also by how much the process grows for each object, beyond the host's image of the device's copy.
    static (double Time, double Bytes) TimeLarge(HybRunner runner, int count)
    {
        Body[] bodies = MakeBodies(count);
        var move = runner.Bind(Move);
        // What any first launch costs is not the objects' doing.
        move(bodies[..1000]);
        GC.Collect(GC.MaxGeneration, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        long before = Process.GetCurrentProcess().WorkingSet64;
        move(bodies);
        double grown = Process.GetCurrentProcess().WorkingSet64 - before;
        double time = Measure.Medians([move], each => Measure.OnHost(() => each(bodies)), 3)[0];
        return (time, grown / count - BodyBytesOnDevice);
    }

    static double TimeKept(HybRunner runner, int count)
    {
        List<Body> bodies = [.. MakeBodies(count)];
        var move = runner.Bind(MoveList);
        using ResidentGraph kept = runner.KeepResident(bodies);
        move(bodies);
        return Measure.Repeat(100, () => move(bodies));
    }

    sealed class Staging<T>(HybRunner runner, int count) : IDisposable where T : unmanaged
    {
        public T* Host { get; } = (T*)cuda.MallocHost((long)count * sizeof(T));

        public T* Device { get; } = Allocate(runner, (long)count * sizeof(T));

        public void Cross(Action<int> gather, Action launch, Action<int> scatter)
        {
            long size = (long)count * sizeof(T);
            Parallel.For(0, count, gather);
            Measure.Require(cuda.Memcpy((IntPtr)Device, (IntPtr)Host, size, cudaMemcpyKind.cudaMemcpyDefault));
            launch();
            Measure.Require(cuda.Memcpy((IntPtr)Host, (IntPtr)Device, size, cudaMemcpyKind.cudaMemcpyDefault));
            Parallel.For(0, count, scatter);
        }

        public void Dispose()
        {
            Measure.Require(cuda.FreeHost((IntPtr)Host));
            Measure.Require(runner.Flavor == "CUDA" ? cuda.Free((IntPtr)Device) : cuda.FreeHost((IntPtr)Device));
        }

        static T* Allocate(HybRunner runner, long size)
        {
            if (runner.Flavor != "CUDA") return (T*)cuda.MallocHost(size);
            Measure.Require(cuda.Malloc(out IntPtr address, size));
            return (T*)address;
        }
    }
}

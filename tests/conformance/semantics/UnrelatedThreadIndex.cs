using System;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A lambda or override with a thread index or a barrier makes every thread run only the kernels that can come to it.
public class UnrelatedThreadIndex : Case
{
    public class Step
    {
        public virtual int Size() => 1;
    }

    sealed class Double : Step
    {
        public override int Size() => 2;
    }

    sealed class Waiting : Step
    {
        public override int Size()
        {
            CUDAIntrinsics.__syncthreads();
            return 3;
        }
    }

    public delegate int Source(int index);

    public delegate int Given();

    [EntryPoint]
    public static void Plain(int choice, int[] counts)
    {
        Source source = choice > 0 ? i => 1 : i => 2;
        Step step = choice > 0 ? new Double() : new Step();
        Interlocked.Add(ref counts[0], source(0) * step.Size());
        Parallel.For(1, counts.Length, i => counts[i] = source(i) + 2);
    }

    [EntryPoint]
    public static void ByLambda(int choice, int[] counts)
    {
        Source source = choice > 0 ? i => 1 : i => threadIdx.x;
        Interlocked.Add(ref counts[0], source(0));
    }

    [EntryPoint]
    public static void ByOverride(int choice, int[] counts)
    {
        Step step = choice > 0 ? new Waiting() : new Step();
        Interlocked.Add(ref counts[0], step.Size());
    }

    [EntryPoint]
    public static void ByHost(Given[] given, int[] counts) => Interlocked.Add(ref counts[0], given[0]());

    [EntryPoint]
    public static void PlainByHost(Source source, int[] counts) => Interlocked.Add(ref counts[0], source(4));

    [EntryPoint]
    public static void ByHostObject(Tuple<Step> step, int[] counts) =>
        Interlocked.Add(ref counts[0], step.Item1.Size());

    public override void Check(HybRunner runner)
    {
        int[] plain = new int[3], lambda = [0], overridden = [0], host = [0];
        runner.SetDistrib(3, 4);
        runner.Bind(Plain)(1, plain);
        runner.Bind(ByLambda)(0, lambda);
        runner.Bind(ByOverride)(1, overridden);
        runner.Bind(ByHost)([() => threadIdx.x], host);
        runner.Bind(ByHostObject)(new(new Waiting()), host);
        runner.Bind(PlainByHost)(i => i, host);
        Expect.Same([2, 3, 3, 18, 36, 18 + 36 + 4], [.. plain, .. lambda, .. overridden, .. host]);
    }
}

using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A static constructor runs for a kernel that only calls its class, and at the launch, not when the kernel is bound.
public class StaticConstructors : Case
{
    static int first, second, third, fourth, unrelated;

    static class Called
    {
        static Called() => first = 5;
        public static int Two() => 2;
    }

    static class Empty<T>
    {
        static Empty() => second += 6;
        public static void Ensure() { }
    }

    sealed class Made
    {
        static Made() => third = 7;
    }

    static class Owner
    {
        public static readonly int Value = 1;
        static Owner() => fourth = 8;
    }

    static class Unreached
    {
        static Unreached() => unrelated = 9;
        public static int One() => 1;
    }

    [EntryPoint]
    public static void Read(int[] results)
    {
        Empty<int>.Ensure();
        Empty<long>.Ensure();
        _ = new Made();
        Parallel.For(0, 1, i => results[i] = Called.Two() + first);
        (results[1], results[2], results[3], results[4]) = (second, third, Owner.Value + fourth, unrelated);
    }

    [EntryPoint]
    public static void NeverLaunched(int[] results) => results[0] = Unreached.One();

    public override void Check(HybRunner runner)
    {
        var read = runner.Bind(Read);
        (first, fourth) = (-1, -1);
        int[] results = new int[5];
        read(results);
        Expect.Same([7, 12, 7, 9, 0], results);
    }
}

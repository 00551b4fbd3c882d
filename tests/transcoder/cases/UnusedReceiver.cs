// A method makes an array after a join at which its struct is no longer needed.
// never: hyb::new_object
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

public static class UnusedReceiver
{
    sealed record Limit(int Most);

    struct Sizer(Limit limit)
    {
        public int[] Make(int length)
        {
            for (int step = limit.Most; length > step; step++) length /= 2;
            return new int[length];
        }
    }

    [EntryPoint]
    public static void Run(int[][] rows) =>
        Parallel.For(0, rows.Length, i => rows[i] = new Sizer(new Limit(i % 9)).Make(i));
}

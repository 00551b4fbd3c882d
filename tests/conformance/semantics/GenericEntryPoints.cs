using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The instances of generic entry points are found in the host's code, behind `dynamic` too, or registered.
public class GenericEntryPoints : Case
{
    [HybridRegisterTemplate(Specialize = typeof(Filler<short>))]
    public class Filler<T> where T : INumber<T>
    {
        [EntryPoint] public void Fill(T[] items) => Parallel.For(0, items.Length, i => items[i] = T.CreateChecked(i));
    }

    [EntryPoint]
    public static void Scale<T>(T[] items, T by) where T : INumber<T> =>
        Parallel.For(0, items.Length, i => items[i] *= by);

    [EntryPoint]
    public static void SizeOf<T>(int[] result) => result[0] = Unsafe.SizeOf<T>();

    public override void Check(HybRunner runner)
    {
        dynamic kernels = runner.Wrap(this);
        float[] floats = [1, 2];
        kernels.Scale(floats, 1.5f);
        Expect.Same([1.5f, 3f], floats);
        long[] longs = [3, 4];
        runner.Bind(Scale<long>)(longs, 1L << 40);
        Expect.Same([3L << 40, 4L << 40], longs);
        int[] size = [0];
        kernels.SizeOf<(byte, long, byte)>(size);
        Expect.Same(Unsafe.SizeOf<(byte, long, byte)>(), size[0]);
        short[] shorts = new short[3];
        object filler = Activator.CreateInstance(typeof(Filler<>).MakeGenericType(shorts.GetType().GetElementType()));
        runner.Wrap(filler).Fill(shorts);
        Expect.Same<short>([0, 1, 2], shorts);
    }
}

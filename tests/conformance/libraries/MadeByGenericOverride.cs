using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// The host passes a class whose type arguments follow only from the override of a generic method.
public class MadeByGenericOverride : Case
{
    public interface IScale<T>
    {
        int Apply(int value);
    }

    interface IFactory
    {
        IScale<T> Make<T>(int factor);
    }

    sealed class Times<T>(int factor) : IScale<T>
    {
        public int Apply(int value) => factor * value;
    }

    sealed class Twice<T, TInner>(IScale<TInner> inner) : IScale<T>
    {
        public int Apply(int value) => inner.Apply(inner.Apply(value));
    }

    sealed class PlainFactory : IFactory
    {
        public IScale<T> Make<T>(int factor) => new Times<T>(factor);
    }

    sealed class SquaringFactory(IFactory inner) : IFactory
    {
        public IScale<T> Make<T>(int factor) => new Twice<T, char>(inner.Make<char>(factor));
    }

    [EntryPoint]
    public static void Run(IScale<long> scale, int[] results) =>
        Parallel.For(0, results.Length, i => results[i] = scale.Apply(i));

    public override void Check(HybRunner runner)
    {
        IFactory factory = new SquaringFactory(new PlainFactory());
        var got = new int[3];
        runner.Wrap(this).Run(factory.Make<long>(5), got);
        Expect.Same([0, 25, 50], got);
    }
}

using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A loop reads nothing but the type of an object that the code around it made, which on a GPU is another thread.
public class StatelessObjects : Case
{
    abstract class Step
    {
        public abstract int Apply(int value);
    }

    sealed class Doubling : Step
    {
        public override int Apply(int value) => 2 * value;
    }

    sealed class Negation : Step
    {
        public override int Apply(int value) => -value;
    }

    static void ByTest(int[] values, Step step) =>
        Parallel.For(0, values.Length, i => values[i] = step is Doubling ? 2 * values[i] : -values[i]);

    static void ByCall(int[] values, Step step, bool isOn) => Parallel.For(0, values.Length, i =>
    {
        if (isOn) values[i] = step.Apply(values[i]);
    });

    [EntryPoint]
    public static void Tested(int[] values)
    {
        ByTest(values, new Doubling());
        ByTest(values, new Negation());
    }

    [EntryPoint]
    public static void Called(int[] values, bool isOn)
    {
        ByCall(values, new Doubling(), isOn);
        ByCall(values, new Negation(), isOn);
    }

    public override void Check(HybRunner runner)
    {
        int[] values = [1, 2, 3];
        runner.Bind(Tested)(values);
        Expect.Same([-2, -4, -6], values, "by a type test");
        runner.Bind(Called)(values, true);
        Expect.Same([4, 8, 12], values, "by a virtual call");
    }
}

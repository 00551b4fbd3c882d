using Hybridizer.Runtime.CUDAImports;

// Overloads that coincide in a generic instance stay apart, variance picks the derived class, and enums unbox as
// integers.
public class OverrideChoice : Case
{
    public enum Level { Low = 3, High = 9 }

    interface ITable<TKey>
    {
        int this[TKey key] { get; }
        int this[int at] { get; }
    }

    sealed class Table<TKey> : ITable<TKey>
    {
        public int this[TKey key] => 1;
        public int this[int at] => 2;
    }

    class Base<T>
    {
        public virtual int Pick(T value) => 1;
        public virtual int Pick(int value) => 2;
    }

    sealed class Derived<T> : Base<T>
    {
        public override int Pick(int value) => 3;
    }

    interface ISource<out T> { int Which(); }
    class General : ISource<object> { int ISource<object>.Which() => 1; }
    sealed class Special : General, ISource<string> { int ISource<string>.Which() => 2; }

    static int Both<T>(ITable<T> table, Base<T> picker, T key) =>
        table[key] * 1000 + table[0] * 100 + picker.Pick(key) * 10 + picker.Pick(0);

    static int Ask(ISource<object> source) => source.Which();
    static int AsInteger(object box) => (int)box;
    static Level AsLevel(object box) => (Level)box;

    [EntryPoint]
    public static void Run(int[] results)
    {
        results[0] = Both(new Table<int>(), new Derived<int>(), 5);
        results[1] = Ask(new Special()) * 10 + Ask(new General());
        results[2] = AsInteger(Level.High) * 100 + (int)AsLevel(3) + (int)(object)(Level)results[1];
    }

    public override void Check(HybRunner runner)
    {
        int[] want = new int[3], got = new int[3];
        Run(want);
        runner.Bind(Run)(got);
        Expect.Same(want, got);
    }
}

using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// Boxes, arrays as objects, variance, generic virtual methods and the members that every type inherits.
public class ObjectsAndBoxes : Case
{
    const int Columns = 17;

    [Flags] public enum Access : byte { Read = 1, Write = 2, Run = 4 }

    public interface ICounter { int Next(); }
    public interface ISource<out T> { T Get(); }
    public struct Counter : ICounter { public int Value; public int Next() => ++Value; }
    public struct Plain { public int A; public double B; public string Name; }
    public record Animal(int Legs) { public virtual T Pick<T>(T first, T second) => first; }
    public sealed record Bird(int Wings) : Animal(2) { public override T Pick<T>(T first, T second) => second; }
    public sealed class Nest(Bird bird) : ISource<Bird> { public Bird Get() => bird; }

    static int Describe(object value) => value switch
    {
        null => -1,
        int number => number,
        double real => (int)real,
        int[] items => items.Length,
        string text => text.Length * 10,
        Access access => (int)access * 100,
        Animal { Legs: var legs } => legs * 1000,
        _ => -2,
    };

    static int Sum(IReadOnlyList<int> items)
    {
        int sum = items.Count;
        foreach (int item in items) sum += item;
        return sum + items[0];
    }

    static IEnumerable<int> Squares(int count)
    {
        for (int k = 0; k < count; k++) yield return k * k;
    }

    static T Make<T>() where T : new() => new();

    [EntryPoint]
    public static void Run(object[] values, IReadOnlyList<int> list, int[] results) =>
        Parallel.For(0, values.Length, i => Measure(values, list, results, i));

    static void Measure(object[] values, IReadOnlyList<int> list, int[] results, int i)
    {
        int at = i * Columns;
        int[] own = [i, 2, 3];
        results[at++] = Describe(values[i]);
        results[at++] = Describe(i % 2 == 0 ? own : i * 1.5);
        results[at++] = Sum(own) + Sum(list);
        object first = own, second = i % 3 == 0 ? own : new int[3];
        results[at++] = (first == second ? 1 : 0) + (Equals(first, second) ? 2 : 0);
        ICounter boxed = new Counter { Value = i }, alias = boxed;
        alias.Next();
        results[at++] = boxed.Next() * 10 + ((Counter)boxed).Value + Make<Counter>().Next();
        Animal animal = i % 2 == 0 ? new Animal(2) : new Bird(i % 4);
        results[at++] = animal.Pick(1, 2) + (int)animal.Pick(10.0, 20.0);
        results[at++] = (animal == new Bird(1) ? 1 : 0) + (animal with { Legs = 2 } == new Animal(2) ? 2 : 0);
        ISource<Animal> source = new Nest(new Bird(i));
        Func<Bird> hatch = () => new Bird(i);
        Func<Animal> make = hatch;
        Func<int, int, int> pick = animal.Pick;
        results[at++] = source.Get().Legs + make().Pick(3, 4) * 10 + pick(100, 200);
        var access = (Access)(i & 7);
        results[at++] = (access.HasFlag(Access.Read | Access.Run) ? 1 : 0) + access.CompareTo(Access.Write) * 2;
        Plain one = new() { A = i & 1, B = double.NaN, Name = "a" }, other = one with { A = 1 };
        results[at++] = one.Equals(other) ? 1 : 0;
        results[at++] = new HashSet<Plain> { one, other }.Count + new HashSet<Animal> { animal, new(2) }.Count * 10;
        results[at++] = (values[i] as int? ?? -5) + (values[i]?.GetType() == typeof(double) ? 50 : 0);
        IEnumerable<int> squares = Squares(i);
        foreach (int a in squares)
            foreach (int b in squares) results[at] += a ^ b;
        at++;
        string name = values[i] as string ?? "none";
        results[at++] = name switch { "none" => 1, "seven" => 2, _ => 3 } + (name + "!").ToUpperInvariant()[^2];
        var handler = new DefaultInterpolatedStringHandler(0, 0);
        handler.AppendLiteral(name);
        results[at++] = handler.ToStringAndClear().Length * 10 + handler.ToStringAndClear().Length;
        results[at++] = new Random(i).Next(1000);
        results[at++] = (int)((Int128)long.MaxValue * (i + 3) / 7 % 1_000_003) +
            (int)UInt128.PopCount(UInt128.MaxValue >> i);
    }

    public override void Check(HybRunner runner)
    {
        object[] values = [null, 7, 2.5, new[] { 1, 2 }, "seven", Access.Run, new Bird(2), 'c', "other"];
        foreach (IReadOnlyList<int> list in new IReadOnlyList<int>[] { new[] { 5, 6 }, new List<int> { 8 } })
        {
            int[] want = new int[values.Length * Columns], got = new int[want.Length];
            Run(values, list, want);
            runner.Bind(Run)(values, list, got);
            Expect.Same(want, got);
        }
    }
}

using System;
using System.Collections;
using System.Collections.Generic;
using Hybridizer.Runtime.CUDAImports;

// The host finds a field whatever its owner is called and however it is declared.
public unsafe class FieldSignatures : Case
{
    abstract class Base<T, TOther> where T : struct, IComparable<T>
    {
        protected volatile int version = 1;
        protected T[,] grid = new T[2, 2];
        protected KeyValuePair<T, TOther[]>? entry;
        protected delegate*<ref readonly int, T> reader = null;
        protected delegate* unmanaged[Cdecl, SuppressGCTransition]<void**, int> native = null;

        internal int Version => version;
    }

    sealed class Derived : Base<long, string>
    {
        readonly byte step = 2;

        internal Derived() => entry = new(5, ["a", "bc"]);

        internal long Cell => grid[1, 0];

        [EntryPoint]
        internal void Advance()
        {
            version += step;
            grid[1, 0] = entry!.Value.Key + entry.Value.Value[1].Length + (reader == null && native == null ? 100 : 0);
        }
    }

    // The name of the class that C# makes for this iterator has a comma in it.
    sealed class Pairs : IEnumerable<KeyValuePair<int, int>>
    {
        IEnumerator<KeyValuePair<int, int>> IEnumerable<KeyValuePair<int, int>>.GetEnumerator()
        {
            yield return new(1, 10);
            yield return new(2, 20);
        }

        IEnumerator IEnumerable.GetEnumerator() => throw new NotSupportedException();
    }

    static class Counter<T>
    {
        internal static int Count;
    }

    static (short, double[]) totals = (1, [0]);

    [EntryPoint]
    static void Count()
    {
        Counter<int[,]>.Count += 1;
        Counter<List<string>>.Count += 2;
        Counter<int*[]>.Count += 3;
        Counter<int?[][]>.Count += 4;
        FileScoped.Count += 5;
        totals.Item2[0] += totals.Item1++;
    }

    [EntryPoint]
    static void Take(IEnumerator<KeyValuePair<int, int>> pairs, out int value) =>
        value = pairs.MoveNext() ? pairs.Current.Value : 0;

    public override void Check(HybRunner runner)
    {
        var derived = new Derived();
        runner.Bind(derived.Advance)();
        Expect.Same((3, 107L), (derived.Version, derived.Cell), "the fields of an abstract generic class");

        using var pairs = ((IEnumerable<KeyValuePair<int, int>>)new Pairs()).GetEnumerator();
        runner.Bind(Take)(pairs, out int first);
        Expect.Same((10, true, 20), (first, pairs.MoveNext(), pairs.Current.Value), "an iterator");

        Action count = runner.Bind(Count);
        count();
        GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
        count();
        Expect.Same([2, 4, 6, 8, 10, 3, 3], [Counter<int[,]>.Count, Counter<List<string>>.Count, Counter<int*[]>.Count,
            Counter<int?[][]>.Count, FileScoped.Count, totals.Item1, totals.Item2[0]], "statics");
    }
}

file static class FileScoped
{
    internal static int Count;
}

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;
using Hybridizer.Runtime.CUDAImports;

// Strings, boxes, delegates and singletons, which kernels hold in forms of their own.
public class MadeValues : Case
{
    public class Animal
    {
        public virtual int Legs() => 4;
    }

    public sealed class Bird : Animal
    {
        public override int Legs() => 2;
    }

    public sealed class Results
    {
        public object?[] Objects = [];
        public string[] Texts = [];
        public Func<int>[] Functions = [];
        public Func<double, double>? Root;
        public List<StringBuilder>? Builders;
    }

    static string? status;

    [EntryPoint]
    static void Report() => status = "done";

    [EntryPoint]
    static void Make(Results results, Animal animal, int n)
    {
        int[] numbers = [n, n];
        results.Objects =
        [
            n, 1.5f * n, DayOfWeek.Friday, (n, "x"), numbers, numbers, Array.Empty<int>(), Comparer<long>.Default,
            EqualityComparer<int?>.Default, CultureInfo.InvariantCulture, new object(), null,
        ];
        results.Texts =
            ["", "literal", new string('a', n), $"{n / 8.0:F3} of {n,5}", "n=" + n, "Abc".ToUpperInvariant()];
        int count = n;
        results.Functions = [() => ++count, () => count * 2, animal.Legs, static () => 7];
        results.Root = Math.Sqrt;
        results.Builders = [new StringBuilder("n: ").Append(n), new StringBuilder()];
    }

    public override void Check(HybRunner runner)
    {
        runner.Bind(Report)();
        Expect.True(ReferenceEquals("done", status), "a literal is the interned string");

        Results want = new(), got = new();
        Make(want, new Bird(), 5);
        runner.Bind(Make)(got, new Bird(), 5);
        Expect.Same(want.Objects[..4], got.Objects[..4], "boxes");
        Expect.True(got.Objects[4] is int[] and [5, 5] && got.Objects[4] == got.Objects[5], "an array as an object");
        for (int i = 6; i < 10; i++) Expect.True(want.Objects[i] == got.Objects[i], $"singleton {i}");
        Expect.True(got.Objects[10]!.GetType() == typeof(object) && got.Objects[11] is null, "a plain object");
        Expect.Same(want.Texts, got.Texts, "strings");
        Expect.Same([6, 12, 2, 7], Array.ConvertAll(got.Functions, function => function()), "delegates");
        Expect.Same(3, got.Root!(9), "a method of .NET");
        Expect.Same(["n: 5!", "!"], got.Builders!.ConvertAll(each => each.Append('!').ToString()).ToArray(),
            "builders");
    }
}

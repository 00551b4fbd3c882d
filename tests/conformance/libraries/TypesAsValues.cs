using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Hybridizer.Runtime.CUDAImports;

// A Type has .NET's names and hash code, wherever it comes from, and can be an object or a key.
public class TypesAsValues : Case
{
    public enum Level : byte { Low }

    public record Point(int X, int Y);

    public class Node<T>
    {
        public struct Link;
    }

    static readonly Dictionary<Type, int> Sizes =
        new() { [typeof(Level)] = 1, [typeof(Guid)] = 16, [typeof(int[])] = 8 };
    static readonly Dictionary<Point, int> Heights = new() { [new(1, 2)] = 30 };

    static Type Choose(int i, Type given, object held) => i switch
    {
        0 => typeof(Level),
        1 => typeof(Node<string>.Link),
        2 => new Node<int[]>().GetType(),
        3 => new int[i].GetType(),
        4 => given,
        _ => (Type)held,
    };

    [EntryPoint]
    public static void Describe(Type given, object held, string?[,] names, int[,] numbers, object[] types) =>
        Parallel.For(0, types.Length, i =>
        {
            Type type = Choose(i, given, held);
            object boxed = type;
            (names[i, 0], names[i, 1], names[i, 2]) = (type.Name, type.FullName, $"{type}/{boxed}");
            names[i, 3] = type.GetElementType()?.Namespace;
            names[i, 4] = typeof(Point).FullName + typeof(Level).Name;
            numbers[i, 0] = type.GetHashCode();
            numbers[i, 1] = Sizes.GetValueOrDefault(type, -1) + Heights.GetValueOrDefault(new Point(i, 2));
            numbers[i, 2] = (int)Type.GetTypeCode(type) + (type.IsValueType ? 100 : 0) + (type.IsArray ? 200 : 0);
            numbers[i, 3] = (boxed == held ? 1 : 0) + (type.Equals(held) ? 2 : 0) + (boxed is Type ? 4 : 0)
                + (typeof(IEquatable<Point>).IsAssignableFrom(typeof(Point)) ? 8 : 0);
            types[i] = boxed;
            lock (type) numbers[i, 3] += (Monitor.IsEntered(boxed) ? 16 : 0) + (Monitor.IsEntered(held) ? 32 : 0);
            lock (typeof(Level)) numbers[i, 3] += Monitor.IsEntered(boxed) ? 64 : 0;
        });

    public override void Check(HybRunner runner)
    {
        foreach (var (given, held) in new[] { (typeof(Guid), typeof(Level)), (typeof(Uri[,]), typeof(List<>)) })
        {
            string?[,] wantNames = new string?[6, 5], names = new string?[6, 5];
            int[,] wantNumbers = new int[6, 4], numbers = new int[6, 4];
            object[] wantTypes = new object[6], types = new object[6];
            Describe(given, held, wantNames, wantNumbers, wantTypes);
            runner.Bind(Describe)(given, held, names, numbers, types);
            Expect.Same<string?>([.. wantNames], [.. names], "names");
            Expect.Same<int>([.. wantNumbers], [.. numbers], "numbers");
            Expect.Same(wantTypes, types, "types");
        }
    }
}

using System;
using System.Collections.Generic;
using Hybridizer.Runtime.CUDAImports;

// A System.Type crosses both ways, and types that no kernel names stay apart.
public class TypeArguments : Case
{
    public class Shape;
    public sealed class Circle : Shape;
    public sealed class Square : Shape;

    [EntryPoint]
    public static void Compare(Shape shape, Type wanted, Type[] types, Shape[] first, Shape[] second, bool[] results)
    {
        results[0] = shape.GetType() == wanted;
        results[1] = types[0] == shape.GetType();
        results[2] = types[1] == types[2];
        results[3] = first.GetType() == second.GetType();
        (types[0], types[1]) = (types[2], typeof(Square));
    }

    [EntryPoint]
    public static void Search(Dictionary<Type, int> table, bool[] results) =>
        results[0] = table.ContainsKey(typeof(Circle));

    public override void Check(HybRunner runner)
    {
        Type[] types = [typeof(Circle), typeof(Uri), typeof(Queue<>)];
        bool[] results = new bool[4];
        runner.Bind(Compare)(new Circle(), typeof(Circle), types, new Circle[1], new Square[1], results);
        Expect.Same([true, true, false, false], results);
        Expect.Same([typeof(Queue<>), typeof(Square), typeof(Queue<>)], types);
        runner.Bind(Search)(new() { [typeof(Square)] = 1 }, results);
        Expect.True(!results[0], "a type was found in a table that lacks it");
        runner.Bind(Search)(new() { [typeof(Square)] = 1, [typeof(Circle)] = 2 }, results);
        Expect.True(results[0], "a type was not found in the host's table");
    }
}

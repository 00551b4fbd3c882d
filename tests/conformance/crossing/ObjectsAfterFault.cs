using System;
using System.Collections.Generic;
using System.Linq;
using Hybridizer.Runtime.CUDAImports;

// After a fault, objects, statics and collections are as the kernel left them.
public class ObjectsAfterFault : Case
{
    public class Shape;
    public sealed class Square : Shape;

    static int steps;

    [EntryPoint]
    static void Shorten(List<int> list, Queue<(int, string)> queue, int zero)
    {
        list.RemoveAt(0);
        queue.Enqueue(queue.Dequeue());
        steps++;
        list[0] /= zero;
        steps++;
    }

    [EntryPoint]
    static void Add(Dictionary<int, int> table, int[] keys)
    {
        foreach (int key in keys) table.Add(key, key);
    }

    [EntryPoint]
    static void Misplace(List<int> list, Shape[] shapes, Shape shape)
    {
        list.RemoveAt(0);
        shapes[0] = shape;
    }

    public override void Check(HybRunner runner)
    {
        List<int> list = [1, 2, 3, 4, 5];
        Queue<(int, string)> queue = new([(1, "a"), (2, "b")]);
        steps = 0;
        Expect.Throws<DivideByZeroException>(() => runner.Bind(Shorten)(list, queue, 0));
        Expect.Same([2, 3, 4, 5], list.ToArray(), "the list");
        Expect.Same([(2, "b"), (1, "a")], queue.ToArray(), "the queue");
        Expect.Same(1, steps, "the static");

        using (runner.KeepResident(list))
            Expect.Throws<DivideByZeroException>(() => runner.Bind(Shorten)(list, queue, 0));
        Expect.Same([3, 4, 5], list.ToArray(), "the kept list");

        var table = new Dictionary<int, int>(7) { [1] = 1 };
        Expect.Throws<ArgumentException>(() => runner.Bind(Add)(table, [8, 2, 1, 9]));
        table[15] = 0;
        Expect.Same([1, 2, 8, 15], table.Keys.Order().Where(table.ContainsKey).ToArray(), "the dictionary");

        Expect.Throws<ArrayTypeMismatchException>(() => runner.Bind(Misplace)(list, new Square[1], new Shape()));
        Expect.Same([4, 5], list.ToArray(), "the list after a store that did not fit");
    }
}

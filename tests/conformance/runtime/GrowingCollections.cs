using System;
using System.Collections.Generic;
using Hybridizer.Runtime.CUDAImports;

// A collection of the host's may be filled up to its capacity. The launch that grows it throws, since the new array
// ends with that launch.
public class GrowingCollections : Case
{
    [EntryPoint]
    public static void Push(Stack<int> stack, int value) => stack.Push(value);

    public override void Check(HybRunner runner)
    {
        var push = runner.Bind(Push);
        var stack = new Stack<int>(2);
        push(stack, 5);
        push(stack, 6);
        Refused.With<NotSupportedException>(() => push(stack, 7), "'stack'", "capacity");
        Expect.Same([6, 5], stack.ToArray(), "the stack after the refusal");

        stack = new Stack<int>(1);
        using (runner.KeepResident(stack))
        {
            push(stack, 5);
            Refused.With<NotSupportedException>(() => push(stack, 6), "KeepResident", "capacity");
        }

        stack = new Stack<int>(1);
        using (runner.KeepResident(stack))
        {
            using HybRecording pushing = runner.Record(() => push(stack, 5));
            pushing.Replay();
            Refused.With<NotSupportedException>(pushing.Replay, "KeepResident", "capacity");
        }
    }
}

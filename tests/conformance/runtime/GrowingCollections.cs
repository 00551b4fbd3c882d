using System.Collections.Generic;
using Hybridizer.Runtime.CUDAImports;

// A collection of the host's grows in a launch, in a kept graph and in a recording.
public class GrowingCollections : Case
{
    [EntryPoint]
    public static void Push(Stack<int> stack, int value) => stack.Push(value);

    public override void Check(HybRunner runner)
    {
        var push = runner.Bind(Push);
        var stack = new Stack<int>(1);
        push(stack, 5);
        push(stack, 6);
        Expect.Same([6, 5], stack.ToArray(), "the stack");

        stack = new Stack<int>(1);
        using (runner.KeepResident(stack))
        {
            for (int value = 1; value <= 6; value++) push(stack, value);
        }
        Expect.Same([6, 5, 4, 3, 2, 1], stack.ToArray(), "the kept stack");

        stack = new Stack<int>(1);
        using (runner.KeepResident(stack))
        {
            using HybRecording pushing = runner.Record(() =>
            {
                push(stack, 1);
                push(stack, 2);
            });
            for (int replay = 0; replay < 3; replay++) pushing.Replay();
        }
        Expect.Same([2, 1, 2, 1, 2, 1], stack.ToArray(), "the stack of a recording");
    }
}

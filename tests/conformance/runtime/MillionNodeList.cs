using Hybridizer.Runtime.CUDAImports;

// The depth of a graph costs no stack, on the way there or back.
public class MillionNodeList : Case
{
    const int Length = 1_000_000;

    public sealed class Link
    {
        public Link Next;
        public int Value;
    }

    public sealed class Chain
    {
        public Link First;
    }

    [EntryPoint]
    public static void Reverse(Chain chain)
    {
        Link reversed = null;
        for (Link link = chain.First, next; link != null; link = next)
        {
            next = link.Next;
            link.Next = reversed;
            link.Value *= 2;
            reversed = link;
        }
        chain.First = reversed;
    }

    public override void Check(HybRunner runner)
    {
        var chain = new Chain();
        for (int i = 0; i < Length; i++) chain.First = new Link { Next = chain.First, Value = i };
        runner.Bind(Reverse)(chain);
        int count = 0;
        for (Link link = chain.First; link != null && link.Value == count * 2; link = link.Next) count++;
        Expect.Same(Length, count, "links in reverse order");
    }
}

// Entry points that translate, but cannot be launched as they are written.
// says: through 'rows'
// says: through 'kept'
class Kernels
{
    class Node { public Node Next; }
    unsafe struct Large { public fixed byte Bytes[4000]; }
    static int[] kept;

    [EntryPoint] static int Returns() => 1; // error HYB0201
    [EntryPoint] static void TooLarge(Large large) { } // error HYB0201
    [EntryPoint] static void Rows(int[][] rows) => Parallel.For(0, rows.Length, i => rows[i] = new int[i]); // error HYB0203
    [EntryPoint] static void Keeps() => kept = [1, 2]; // error HYB0203
    [EntryPoint] static void Links(Node node) => Link(node, new Node());
    static void Link(Node from, Node to) => from.Next = to; // error HYB0203

    // The same method is fine where both objects are the kernel's, or both the host's.
    [EntryPoint] static void LinksOwn(Node host) => Link(new Node(), host);

    [EntryPoint] static void Blocks(int[] a) => Recurse(a, threadIdx.x);

    static void Recurse(int[] a, int depth)
    {
        Parallel.For(0, a.Length, i => a[i]++); // error HYB0204
        if (depth > 0) Recurse(a, depth - 1);
    }
}

// What the random types of heap programs are made from.

interface IStepping
{
    int Mix(int k);

    void Step(int k);
}

/// <summary>The base of the random classes. Its fields are for writers that run at the same time.</summary>
abstract class Node : IStepping
{
    public int Visits, ByHost;
    public Marks Marks;

    public virtual void Fill(HeapBuilder build) => (Visits, ByHost) = (build.Number<int>(), build.Number<int>());

    public virtual int Mix(int k) => k;

    public abstract void Step(int k);

    public object Copy() => MemberwiseClone();
}

/// <summary>A member for the host and for each of the launches that run together, all within eight bytes.</summary>
struct Marks
{
    public const int Parts = 3;

    public byte ByHost, First;
    public short Second;
    public int Third;

    public void Set(int part, int value)
    {
        if (part == 0) First += (byte)value;
        else if (part == 1) Second += (short)value;
        else Third += value;
    }
}

delegate int Rule(int k);

static class Rules
{
    public static int Twice(int k) => 2 * k;

    public static Rule Adding(int amount) => k => k + amount;

    public static Rule? Of(Node? node) => node is null ? null : node.Mix;
}

static class Texts
{
    public static string Literal(int number) =>
        (number & 7) switch { 0 => "a", 1 => "be", 2 => "sea", 3 => "deep", 4 => "égale", 5 => "f", _ => "gh" };
}

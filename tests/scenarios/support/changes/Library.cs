// Stands for a referenced project or a package. A line that starts with /* can be brought in without moving the rest.
public static class Library
{
    /* public static int Earlier() => 0; */
    public static int Step(int x)
    {
        return Add(x);
        static int Add(int y) => y + 11;
    }

    public static int Unused() => 12;
}

public struct Pair
{
    public int First, Second;
    /* public int Third; */
}

public class Counter
{
    public virtual int Next(int x) => x + 13;
}

public class SlowCounter : Counter
{
    /* public override int Next(int x) => x - 1; */
    /* public override string ToString() => "slow"; */
}

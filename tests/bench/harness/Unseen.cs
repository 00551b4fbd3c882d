/// <summary>A workload that was written without sight of the compiler's passes, to show how general they are.</summary>
/// <param name="set">The number of its set.</param>
/// <param name="port">The name of its port, with which those of its other rivals start.</param>
public abstract class Unseen(int set, string port) : Workload
{
    public override string Set => $"unseen{set}";

    public override Rival[] Rivals => [Port, Tuned];

    protected Rival Port => new(Role.Port, port);

    protected Rival Tuned => new(Role.Best, $"{port}_tuned");

    protected Rival Cublas => new(Role.Cublas, $"{port}_by_cublas");

    /// <summary>Evenly spread from -1 to 1.</summary>
    protected static float Signed(int index, int seed) => Data.Noise(index, seed, -1, 1);

    protected static int Below(int limit, int index, int seed) => (int)(Data.Noise(index, seed) % limit);
}

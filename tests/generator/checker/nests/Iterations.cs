/// <summary>
/// The parallel loops of a nest's twin. They run in order, each iteration to its end or its own fault.
/// </summary>
static class Iterations
{
    static int depth, loops;
    static bool hasInnerFault;
    static (int Loop, Func<int, bool> Runs)? selection;

    /// <summary>Which of the outermost loops came last, and its number of iterations.</summary>
    public static (int Loop, int Count) Last { get; private set; }

    /// <summary>
    /// The iterations in which an inner parallel loop faulted. .NET does not say how much of that has run.
    /// </summary>
    public static HashSet<int> Undetermined { get; private set; } = [];

    /// <summary>
    /// Comes before each run. With a selection, that loop runs only some iterations, and the kernel ends after it.
    /// </summary>
    public static void Reset((int Loop, Func<int, bool> Runs)? only = null) =>
        (loops, selection, Undetermined) = (0, only, []);

    public static void For(int from, int to, Action<int> body) =>
        Run(Math.Max(to - from, 0), index => body(from + index));

    public static void For(int fromJ, int toJ, int fromI, int toI, Action<int, int> body)
    {
        int width = Math.Max(toI - fromI, 0);
        Run(Math.Max(toJ - fromJ, 0) * width, cell => body(fromI + cell % width, fromJ + cell / width));
    }

    static void Run(int count, Action<int> body)
    {
        bool isOutermost = depth++ == 0;
        if (isOutermost) Last = (loops++, count);
        Func<int, bool>? runs = isOutermost && selection?.Loop == Last.Loop ? selection.Value.Runs : null;
        var thrown = new List<Exception>();
        for (int index = 0; index < count; index++)
        {
            if (isOutermost) hasInnerFault = false;
            try
            {
                if (runs?.Invoke(index) != false) body(index);
            }
            catch (Exception error)
            {
                IEnumerable<Exception> all = error is AggregateException inner ? inner.InnerExceptions : [error];
                thrown = [.. thrown.Concat(all).DistinctBy(each => each.GetType())];
                if (!isOutermost) hasInnerFault = true;
                else if (hasInnerFault) Undetermined.Add(index);
            }
        }
        depth--;
        if (thrown.Count > 0 || runs is not null) throw new AggregateException(thrown);
    }
}

// What .NET's code asks of its surroundings, where a kernel has an answer.
using System;

namespace Hybridizer.KernelLibrary;

[Replaces("System.Environment")]
static class Surroundings
{
    public static string get_NewLine() => "\n";

    /// <summary>Iterators compare this with the id of their maker, to reuse themselves on the same thread.</summary>
    public static int get_CurrentManagedThreadId() => ThreadToken();

    [Native("thread_token")] static extern int ThreadToken();
}

[Replaces("System.Diagnostics.Debug")]
static class Assertions
{
    public static void Assert(bool condition) => Assert(condition, "An assertion failed.");

    public static void Assert(bool condition, string? message)
    {
        if (!condition) throw new InvalidOperationException(message);
    }
}

using System.Linq.Expressions;
using System.Reflection;
using Hybridizer.Runtime.CUDAImports;

/// <summary>Holds the launches of one kernel against its twin in .NET.</summary>
abstract class Comparison
{
    public int Launches { get; private set; }

    public int Faults { get; private set; }

    /// <summary>The first difference, or null.</summary>
    public abstract string? Run();

    protected static Delegate Bind(HybRunner runner, MethodInfo kernel) =>
        runner.Bind(kernel.CreateDelegate(Expression.GetDelegateType(
            [.. kernel.GetParameters().Select(parameter => parameter.ParameterType), typeof(void)])));

    protected static Exception[] Thrown(Action action)
    {
        try
        {
            action();
            return [];
        }
        catch (Exception caught)
        {
            Exception error = caught is TargetInvocationException ? caught.InnerException! : caught;
            return error is AggregateException all ? [.. all.InnerExceptions] : [error];
        }
    }

    /// <summary>Counts a launch. It must throw one of the types that its twin did, if that threw any.</summary>
    protected string? CompareFaults(Exception[] allowed, Exception[] thrown)
    {
        Launches++;
        if (allowed.Length + thrown.Length == 0) return null;
        Faults++;
        if (thrown is [var error] && Array.Exists(allowed, each => each.GetType() == error.GetType())) return null;
        string wanted = allowed.Length == 0
            ? "no exception"
            : string.Join(" or ", allowed.Select(each => each.GetType().Name).Distinct());
        string actual = thrown.Length == 0 ? "none" : $"{thrown[0].GetType().Name} ({thrown[0].Message})";
        return $"want {wanted}, got {actual}";
    }
}

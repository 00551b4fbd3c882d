using System;

/// <summary>A case that holds the exception of a launch against .NET's.</summary>
public abstract class FaultCase : Case
{
    /// <summary>Null if the action throws nothing.</summary>
    protected static Type? Thrown(Action action)
    {
        try
        {
            action();
            return null;
        }
        catch (SystemException error)
        {
            return error.GetType();
        }
    }
}

using System.Reflection;

public enum Content
{
    Numbers,
    /// <summary>Numbers of a sparse matrix.</summary>
    Entries,
    /// <summary>Numbers in rows that may be shorter than the extent.</summary>
    Ragged,
    /// <summary>Below the limit.</summary>
    Indices,
    /// <summary>
    /// Indices that may be stored through, so a wrong one must not lead to another iteration's element.
    /// </summary>
    Targets,
    /// <summary>Ascending, up to the limit.</summary>
    Starts,
    Divisors,
    /// <summary>Zeros, which all iterations update atomically.</summary>
    Totals,
    /// <summary>Zeros, which all iterations replace in any order.</summary>
    Tickets,
}

/// <summary>Describes an array parameter of a nest. Extents and limits are sums of products of the sizes.</summary>
[AttributeUsage(AttributeTargets.Parameter)]
public sealed class ShapeAttribute(string extents, Content content, string limit, int owners, string original)
    : Attribute
{
    public string[] Extents { get; } = extents.Split(',');

    public Content Content => content;

    public string Limit => limit;

    /// <summary>Whether a value in it can cause a fault.</summary>
    public bool CanBeWrong => content is Content.Divisors or Content.Indices or Content.Targets;

    /// <summary>The parameter that may be the same array, or empty.</summary>
    public string Original => original;

    /// <summary>
    /// Whether iterations of a parallel loop write at different indices of this dimension, so that these must not
    /// overlap.
    /// </summary>
    public bool IsOwner(int dimension) => (owners >> dimension & 1) != 0;

    public bool HasOwnerAfter(int dimension) => owners >> dimension > 1;
}

/// <summary>Marks the last parameter of a nest.</summary>
[AttributeUsage(AttributeTargets.Parameter)]
public sealed class NestAttribute(int seed, string work) : Attribute
{
    public int Seed => seed;

    /// <summary>The number of iterations of all its loops.</summary>
    public string Work => work;

    public static NestAttribute? Of(MethodInfo twin) => twin.GetParameters()[^1].GetCustomAttribute<NestAttribute>();
}

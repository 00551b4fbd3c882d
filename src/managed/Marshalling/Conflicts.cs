using System;
using System.Runtime.CompilerServices;

namespace Hybridizer.Runtime.CUDAImports;

/// <summary>
/// Finds host memory that two launches both use, that one of them may write, and that one of them has copied into its
/// image. Fields count one by one, and an array as a whole. What both have as buffers is left to the runtime,
/// unless their <see cref="TurnTraits"/> say otherwise.
/// </summary>
internal sealed class Conflicts : IRunVisitor
{
    /// <summary>What a launch does with an item.</summary>
    readonly record struct Access(Layout Layout, KernelUses Uses, bool IsWritten);

    Turn smaller = null!, larger = null!;
    volatile bool isFound;

    /// <summary>Whether the first must wait for the second.</summary>
    internal bool Exist(Turn first, Turn second)
    {
        if (TraitsConflict(first, second)) return true;
        if (first.Graph.RunCount + second.Graph.RunCount == 0) return false;
        if (ViewConflicts(first, second) || ViewConflicts(second, first)) return true;
        (smaller, larger) =
            first.Graph.Items.Reserved <= second.Graph.Items.Reserved ? (first, second) : (second, first);
        isFound = false;
        foreach (ref readonly Node node in smaller.Graph.Nodes.AsSpan(0, smaller.Graph.NodeCount))
        {
            int number = node.Kind == NodeKind.Pinned ? larger.Graph.Items.Find(node.Owner, true) : ItemTable.Absent;
            isFound |= number != ItemTable.Absent && larger.Graph.Items[number].IsCopy
                && Conflict(new Access(node.Layout!, smaller.Uses, node.IsWritten), AccessOf(larger, number));
        }
        smaller.Graph.ForEachRun(this);
        (smaller, larger) = (null!, null!);
        return isFound;
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    void IRunVisitor.Visit(in Run run)
    {
        (Access, Access) harmless = default;
        for (int number = run.First; number < run.End && run.From == 0 && !isFound; number++)
        {
            ref Item item = ref smaller.Graph.Items[number];
            int other = item.IsCopy ? larger.Graph.Items.Find(item.Owner, item.IsSequence) : ItemTable.Absent;
            if (other == ItemTable.Absent || item.Count == 0) continue;
            var pair = (AccessOf(smaller, number), AccessOf(larger, other));
            if (pair == harmless) continue;
            if (Conflict(pair.Item1, pair.Item2)) isFound = true;
            harmless = pair;
        }
    }

    /// <summary>Whether a launch may store in a step of something that another launch has too.</summary>
    internal static bool MayWrite(Turn turn, in Item item, in Step step)
    {
        Graph graph = turn.Graph;
        foreach (View view in graph.Views)
        {
            if (view.IsWritten && (item.IsSequence ? view.Overlaps(item) : view.Overlaps(item, step))) return true;
        }
        if (item.Owner is View own)
            return graph.FindPinned(own) is var node and not ItemTable.Absent && graph.Nodes[node].IsWritten;
        return graph.Items.Find(item.Owner, item.IsSequence) is var number and not ItemTable.Absent
            && AccessOf(turn, number).IsWritten && turn.Uses.Writes(step);
    }

    static bool TraitsConflict(Turn first, Turn second)
    {
        var (own, other) = (first.Traits, second.Traits);
        bool areOrdered = own.IsOrdered && other.IsOrdered;
        if (areOrdered && ((own.Stream != 0 && own.Stream == other.Stream)
            || (own.ReachesUnlisted && other.ReachesUnlisted) || KeptGraphsConflict(first.Graph, second.Graph)))
            return true;
        return (areOrdered || own.WaitsHere)
            && ((own.Heap != 0 && own.Heap == other.Heap) || BuffersConflict(first, second));
    }

    static bool BuffersConflict(Turn first, Turn second)
    {
        foreach (ref readonly Node node in first.Graph.Nodes.AsSpan(0, first.Graph.NodeCount))
        {
            if (node.Kind is NodeKind.Pinned or NodeKind.Resident
                && second.Graph.Items.Find(node.Owner, true) is var number and not ItemTable.Absent
                && (node.IsWritten || AccessOf(second, number).IsWritten)) return true;
        }
        return false;
    }

    static bool KeptGraphsConflict(Graph first, Graph second)
    {
        static bool IsWritten(Graph graph, in KeptUse use) =>
            use.IsWrittenOnHost || (use.Node != ItemTable.Absent && graph.Nodes[use.Node].IsWritten);
        static bool IsUsed(in KeptUse use) => use.IsUsedOnHost || use.Node != ItemTable.Absent;

        foreach (ref KeptUse use in first.KeptUses)
        {
            foreach (ref KeptUse other in second.KeptUses)
            {
                if (use.Kept.Keeper == other.Kept.Keeper && IsUsed(use) && IsUsed(other)
                    && (IsWritten(first, use) || IsWritten(second, other))) return true;
            }
        }
        return false;
    }

    static Access AccessOf(Turn turn, int number)
    {
        Item item = turn.Graph.Items[number];
        bool isWritten = item.IsNode ? turn.Graph.Nodes[item.Node].IsWritten : number < turn.Graph.WrittenEnd;
        return new Access(item.Layout, turn.Uses, isWritten);
    }

    static bool Conflict(in Access first, in Access second) => Disturbs(first, second) || Disturbs(second, first);

    static bool Disturbs(in Access writer, in Access other)
    {
        foreach (ref readonly Step written in writer.IsWritten ? writer.Layout.Steps.AsSpan() : [])
        {
            if (!writer.Uses.Writes(written)) continue;
            if (written.Field is null) return true;
            foreach (ref readonly Step used in other.Layout.Steps.AsSpan())
            {
                if (used.Host < written.Host + written.HostSize && written.Host < used.Host + used.HostSize
                    && other.Uses.Touches(used)) return true;
            }
        }
        return false;
    }

    static bool ViewConflicts(Turn viewer, Turn other)
    {
        Graph graph = other.Graph;
        foreach (View view in viewer.Graph.Views)
        {
            if (graph.FindCopy(view, out _) is var number and not ItemTable.Absent
                && Conflict(view, graph.Items[number], AccessOf(other, number))) return true;
            if (!view.IsCopied) continue;
            foreach (View second in graph.Views)
            {
                if (view.Overlaps(second) && (view.IsWritten || second.IsWritten)) return true;
            }
            if (graph.FindPinned(view) is var node and not ItemTable.Absent
                && (view.IsWritten || graph.Nodes[node].IsWritten)) return true;
        }
        return false;
    }

    static bool Conflict(View view, in Item item, in Access access)
    {
        foreach (ref readonly Step step in access.Layout.Steps.AsSpan())
        {
            if ((item.IsSequence || view.Overlaps(item, step)) && access.Uses.Touches(step)
                && (view.IsWritten || (access.IsWritten && access.Uses.Writes(step)))) return true;
        }
        return false;
    }
}

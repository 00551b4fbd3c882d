using System;
using System.Runtime.ExceptionServices;

namespace Hybridizer.Runtime.CUDAImports;

// A launch that may come to a static constructor that has not run: see hybridizer/constructors.h. It only collects its
// arguments, since each attempt is a launch of its own.
internal sealed unsafe partial class Launch
{
    LaunchCall? postponed;

    // Of an attempt: the classes whose statics it must not read, and the fault that asks for one of them.
    CheckedClass[] unready = [];
    HybFault? undoneBy;

    /// <summary>Whether it is not yet known which static constructors the launch runs.</summary>
    internal bool IsPostponed => postponed is not null;

    /// <summary>Runs a call as any launch would.</summary>
    internal static void RunCall(LaunchCall call)
    {
        if (call.Kernel.InDotNet is { } inDotNet)
        {
            AddTokenToBody(call);
            inDotNet.Run(call);
            return;
        }
        while (true)
        {
            CheckedClass[] unready = call.Kernel.RunStaticConstructors();
            CheckedClass reached;
            HybFault fault;
            lock (call.Kernel.Constructors.Gate)
            {
                RunAheadOfLastingStores(call, unready);
                if (StaticConstructors.AnyIsDue(unready)) continue;
                if (Attempt(call, unready) is not { } found) return;
                fault = found;
                Type type = call.Kernel.Satellite.Types[(int)fault.Values[0]].Type;
                reached = Array.Find(unready, each => each.Type == type)!;
                if (reached.Use.HasFlag(ConstructorUse.FollowsConflict) && !SuitsDotNet(call))
                    throw Faults.ConstructorConflict(call.Kernel.Satellite, fault);
                StaticConstructors.NoteReached(type);
            }
            const ConstructorUse Conflicts = ConstructorUse.FollowsConflict | ConstructorUse.FollowsPossibleConflict;
            if ((reached.Use & Conflicts) == 0 || !SuitsDotNet(call)) continue;
            AddTokenToBody(call);
            RunInDotNet(call);
            return;
        }
    }

    /// <summary>Returns the fault by which it came to a pending class. Then it has changed nothing.</summary>
    internal static HybFault? Attempt(LaunchCall call, CheckedClass[] unready)
    {
        Launch launch = Open(call.Runner, call.Kernel, call.GivenSettings, call.Target, mayBeDirect: false);
        try
        {
            launch.unready = unready;
            for (int index = 0; index < call.Arguments.Length; index++) call.Arguments[index].PassTo(launch, index);
            launch.RunUnmeasured();
            return launch.undoneBy;
        }
        finally
        {
            launch.End();
        }
    }

    // The runtime cannot undo a store to memory of which it has only the address.
    static void RunAheadOfLastingStores(LaunchCall call, CheckedClass[] unready)
    {
        for (int index = 0; index < call.Arguments.Length; index++)
        {
            if (call.Arguments[index].Passing != Passing.Address
                || !call.Kernel.Parameters[index].Direction.Has(Direction.Written)) continue;
            foreach (CheckedClass each in unready)
            {
                if (each.Use.HasFlag(ConstructorUse.FollowsEffects)) StaticConstructors.NoteReached(each.Type);
            }
        }
    }

    static bool SuitsDotNet(LaunchCall call)
    {
        bool hasDeviceAddresses = call.Kernel.Satellite.IsGpu
            && (call.Kernel.FollowedPointers is not null || call.Entry->Traits.HasFlag(HybTraits.UsesAddresses));
        return (call.Entry->Traits & (HybTraits.CallsNative | HybTraits.Cooperates)) == 0 && !hasDeviceAddresses
            && !call.Runner.KeepsAnyGraph && !Array.Exists(Keeper.AllKept, kept => kept.IsChanged)
            && !Array.Exists(call.Arguments, argument => argument.Passing == Passing.Address);
    }

    // A launch throws the exception of one iteration, where Parallel.For wraps them all.
    internal static void RunInDotNet(LaunchCall call)
    {
        try
        {
            DirectCall.Run(call);
        }
        catch (AggregateException all) when (all.Flatten().InnerException is { } first)
        {
            ExceptionDispatchInfo.Throw(first);
        }
    }

    void RunPostponed(LaunchCall call)
    {
        if (HybRecording.InProgress is { } recording) recording.Postpone(call);
        else RunCall(call);
    }

    bool IsUnready(Type owner)
    {
        foreach (CheckedClass each in unready)
        {
            if (each.Type == owner) return true;
        }
        return false;
    }

    void PassConstructorStates(ref HybLaunch launch)
    {
        foreach (CheckedClass each in unready)
        {
            *(ConstructorState*)(graph.Image.Start + kernel.ArgumentsEnd + each.Offset) = each.State;
            if (each.State == ConstructorState.IsPending && each.Use.HasFlag(ConstructorUse.FollowsEffects))
                launch.Flags |= HybLaunch.Trial;
        }
    }
}

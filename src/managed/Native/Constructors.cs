// Mirrors of constructors.h, which explains them.
using System;

namespace Hybridizer.Runtime.CUDAImports;

internal enum ConstructorState { HasRun, IsPending, HasThrown }

[Flags]
internal enum ConstructorUse
{
    RunsAhead = 1 << 8,
    IsChecked = 1 << 9,
    FollowsEffects = 1 << 10,
    FollowsConflict = 1 << 11,
    FollowsPossibleConflict = 1 << 12,
}

#!/usr/bin/env bash
# A program that was translated from one major version of .NET runs on the other, but for the kernels that could tell.
# shellcheck source=support/changes.sh
source "$(dirname "$0")/support/changes.sh"

[[ -n $SCENARIO_SECOND_DOTNET ]] || skip "HYBRIDIZER_SECOND_DOTNET is not set"
older=$SCENARIO_DOTNET newer=$SCENARIO_SECOND_DOTNET
if ((SCENARIO_SECOND_DOTNET_VERSION == 8)); then older=$SCENARIO_SECOND_DOTNET newer=$SCENARIO_DOTNET; fi

SCENARIO_DOTNET=$older
build_changing_program -DCMAKE_BUILD_TYPE=Release
prints "stale: []" build/bin/app

# The shift of a short by 17 is 0 on .NET 8, and that by 1 on .NET 10.
prints "stale: [Shifted]" "$newer/dotnet" exec --roll-forward LatestMajor build/bin/app.dll
says op_RightShift "translated from System.Private.CoreLib 8.0"

#!/usr/bin/env bash
# One installation serves both SDKs.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

[[ -n $SCENARIO_SECOND_DOTNET ]] || skip "HYBRIDIZER_SECOND_DOTNET is not set"
program FLAVORS OMP
edit Program.cs '{values[0]}"' '{values[0]} on {Environment.Version.Major}"'
configure
build
configure "-DHYBRIDIZER_DOTNET=$SCENARIO_SECOND_DOTNET/dotnet" \
  "-DHYBRIDIZER_DOTNET_VERSION=$SCENARIO_SECOND_DOTNET_VERSION"
build
prints "result 11 on $SCENARIO_SECOND_DOTNET_VERSION" build/bin/app

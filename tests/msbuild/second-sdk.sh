#!/usr/bin/env bash
# The same packages serve the other SDK.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

[[ -n $SCENARIO_SECOND_DOTNET ]] || skip "no second SDK"
export DOTNET_ROOT=$SCENARIO_SECOND_DOTNET PATH="$SCENARIO_SECOND_DOTNET:$PATH"
echo "{\"sdk\": {\"version\": \"$SCENARIO_SECOND_DOTNET_VERSION.0.100\", \"rollForward\": \"latestFeature\"}}" >global.json
enter_app app
succeeds dotnet publish --no-restore -o out
holds out/app.runtimeconfig.json "net$SCENARIO_SECOND_DOTNET_VERSION.0"
prints "result 11" out/app

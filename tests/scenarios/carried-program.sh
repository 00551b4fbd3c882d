#!/usr/bin/env bash
# bin/ runs from anywhere once its build folder is gone, on the .NET that DOTNET_ROOT or PATH gives.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

# A copy, as links, stands for the SDK of a build machine that the program later leaves.
copy_dotnet() {
  cp -Rs "$SCENARIO_DOTNET" "$work/$1"
  cp --remove-destination "$SCENARIO_DOTNET/dotnet" "$work/$1"
}

copy_dotnet "first dotnet"
copy_dotnet "second dotnet"
program FLAVORS OMP
edit Program.cs '{values[0]}");' '{values[0]} [{Environment.GetCommandLineArgs().Last()}]"); Environment.ExitCode = 3;'
configure "-DHYBRIDIZER_DOTNET=$work/first dotnet/dotnet"
build
mv build/bin carried
rm -r build
ln -s carried/app link

runs_on() {
  local status=0
  env COREHOST_TRACE=1 "${@:2}" ./link "two words" >"$log" 2>&1 || status=$?
  says "result 11 [two words]" "$work/$1/shared/Microsoft.NETCore.App"
  ((status == 3)) || fail "the exit status is $status"
}

runs_on "first dotnet"
runs_on "second dotnet" "DOTNET_ROOT=$work/second dotnet"
rm -r "first dotnet"
runs_on "second dotnet" "PATH=$work/second dotnet"

#!/usr/bin/env bash
# hyb new and dotnet new make projects that restore from the installed feed and run.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

rm nuget.config
succeeds hyb new first-app --template msbuild
exists first-app/{first-app.csproj,README.md,.gitignore,.github/workflows/build.yml}
prints DONE dotnet run --project first-app

succeeds dotnet new install "$feed/Hybridizer.App.Template.4.1.0.nupkg"
succeeds dotnet new hybridizer-app --name first-app --output second --feed "$feed" --no-update-check
succeeds diff -r -x bin -x obj first-app second
succeeds dotnet new hybridizer-app --name third --no-update-check
exists third/third.csproj
is_gone third/nuget.config

# On another machine the feed is elsewhere.
cd second || exit
edit nuget.config "$feed" /elsewhere
rm -r "$NUGET_PACKAGES"
HybridizerNvcc=$SCENARIO_NVCC run_workflow
says DONE

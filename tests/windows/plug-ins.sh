#!/usr/bin/env bash
# The programs of ../hosting: plug-ins whose files are replaced while the host runs, logs, metrics and Dispose.
# shellcheck source=tests/windows/support/support.sh
source "$(dirname "$0")/support/support.sh"

# Usage: make_program FOLDER NAME SOURCE
make_program() {
  mkdir "$1"
  (cd "$1" && write_plan app.plan "name=$2" "sources=Z:$tests/hosting/$3" {flavors,source-flavors}=OMP "defines=$1" &&
    succeeds hyb --build-plan app.plan)
}
make_program FIRST effect effect/Effect.cs
make_program SECOND effect effect/Effect.cs
make_program host plugins PlugIns.cs
make_program service observed Observed.cs
succeeds windows dotnet host/bin/plugins.dll FIRST/bin SECOND/bin
succeeds windows dotnet service/bin/observed.dll

#!/usr/bin/env bash
# A satellite that is stale or missing is refused with its cause, and the next build puts the right one back.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

program FLAVORS OMP
configure
build
cp build/bin/app_OMP.dll old.dll
edit Program.cs '+= 1' '+= 2'
build

cp old.dll build/bin/app_OMP.dll
fails build/bin/app
says stale build/bin/app_OMP.dll app.dll
does_not_say "result 11"
build
prints "result 12" build/bin/app

rm build/bin/app_OMP.dll
fails build/bin/app
says "$work/build/bin/app_OMP.dll"

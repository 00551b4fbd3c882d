#!/usr/bin/env bash
# The rules hold with Makefiles too, and in a project that enables no language.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

export CMAKE_GENERATOR="Unix Makefiles"
languages=NONE
echo "class Extra;" >Extra.cs
program Extra.cs FLAVORS OMP
configure
build --parallel 4
prints "result 11" build/bin/app
build_does_nothing

rm Extra.cs
fails run_build
is_gone build/bin/app_OMP.dll
program FLAVORS OMP
edit Program.cs '"result ' '"answer '
build
kept app_OMP.o
prints "answer 11" build/bin/app
build_does_nothing

rm build/bin/app_OMP.dll
build
prints "answer 11" build/bin/app

build --target clean
is_gone build/bin/app build/bin/app.dll build/bin/app_OMP.dll "$generated"

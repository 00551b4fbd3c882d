#!/usr/bin/env bash
# Kernels are translated from the IL of the .NET that the project is for, whichever SDK compiles it.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"
# shellcheck source=support/versions.sh
source "$support/versions.sh"

cp "$support/Shift.cs" .
echo 'Shift.Show();' >Program.cs
program Shift.cs FLAVORS OMP
fails run_cmake "-DHYBRIDIZER_DOTNET=$mixed/dotnet" -DHYBRIDIZER_DOTNET_VERSION=8
says "lacks the targeting pack or the runtime of .NET 8"

install_runtime8
configure "-DHYBRIDIZER_DOTNET=$mixed/dotnet" -DHYBRIDIZER_DOTNET_VERSION=8
build
prints "$on8" build/bin/app
build_does_nothing

configure "-DHYBRIDIZER_DOTNET=$mixed/dotnet" -DHYBRIDIZER_DOTNET_VERSION=
build
prints "$on10" build/bin/app

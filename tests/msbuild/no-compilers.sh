#!/usr/bin/env bash
# With only the .NET SDK, kernels run in .NET, also without the native runtime. A lost satellite stays an error.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

unset HYBRIDIZER_FLAVOR CXX
export CUDA_VISIBLE_DEVICES=-1

succeeds hyb new app --template msbuild
cd app || exit
prints DONE sdk_only dotnet run

runs_in_dotnet() {
  prints "DOTNET: 3 16 19 22, total 57" bin/Debug/app
  says "resident: 12 12 12 39, sum 75" "untouched: 3 16 19 22; a direct call is thread 0" "IndexOutOfRangeException:" \
    "inline: 6" "Program.LaunchInline.Run cannot be recorded, since it assigns the captured variable 'count'" \
    "Program.Grid cannot run as an ordinary .NET method, since it uses blockIdx.x at $PWD/Program.cs(27,27)" \
    "since it uses a thread index or barrier at $PWD/Program.cs(5," "since it uses Program.Abs at" "$1"
  [[ $(grep -c "kernels run as ordinary .NET methods" "$log") == 1 ]] || fail "the notice should come once"
}
cp "$fixtures/InDotNet.cs" Program.cs
succeeds sdk_only run_build
says "no C++ compiler was found"
runs_in_dotnet "the build of app made no satellite"
HYBRIDIZER_FLAVOR=OMP fails bin/Debug/app
find bin -name 'libhybridizer_runtime.*' -delete
runs_in_dotnet "the build of app made no satellite"

cp "$support/Program.cs" .
build
prints "result 11" bin/Debug/app
does_not_say ".NET methods"
rm bin/Debug/app_OMP.dll
fails bin/Debug/app
says "OMP satellite was found"

#!/usr/bin/env bash
# Only what an edit touches is built again, and no failure leaves a satellite behind.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

enter_app "café's \$HOME"
build
does_not_say "warning "
prints "result 11" bin/Debug/app
exists bin/Debug/app_CUDA.cu
is_gone bin/Debug/app_CUDA.dll
cp bin/Debug/app_OMP.dll "$work/first.dll"

edit Program.cs "[10]" "[20]"
build
kept app_OMP.cpp app_OMP.o
rebuilt app_OMP.dll
prints "result 21" bin/Debug/app

cp "$work/first.dll" bin/Debug/app_OMP.dll
fails bin/Debug/app
says "is stale"
build
kept app.dll transcoder.d app_OMP.o app_OMP.dll
prints "result 21" bin/Debug/app

edit Program.cs "+= 1;" "+= 2"
fails run_build
says "error CS1002"
is_gone bin/Debug/app_OMP.dll

edit Program.cs "+= 2" "+= 2;"
prints "result 22" dotnet run --no-restore
edit Program.cs "+= 2" "+= 1"
HYBRIDIZER_VERBOSE=1 build
says "compile app_OMP.cpp: taken from the cache"
prints "result 21" bin/Debug/app

edit Program.cs "// kernel" 'File.Delete("x");'
fails run_build
grep -qE "/Program\.cs\(9,[0-9]+\): error HYB[0-9]+: .*app\.csproj\]" "$log" || fail "no MSBuild error at the C# line"
is_gone bin/Debug/app_OMP.dll "$generated/app_OMP.dll"

edit Program.cs 'File.Delete("x");' ""
echo mine >bin/Debug/app_OMP.dll
fails run_build
says "is not a Hybridizer satellite"
holds bin/Debug/app_OMP.dll mine
rm bin/Debug/app_OMP.dll

build
succeeds dotnet clean
is_gone bin/Debug/app_{OMP.dll,CUDA.cu} obj/Debug/hybridizer

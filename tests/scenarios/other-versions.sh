#!/usr/bin/env bash
# With another build of a package or of .NET, the kernels that use what differs are refused, and the others run.
# shellcheck source=support/changes.sh
source "$(dirname "$0")/support/changes.sh"

build_changing_program -DCMAKE_BUILD_TYPE=Release

# Usage: with_library STALE_LAUNCHES EDIT...
with_library() {
  edited Library.cs Other.cs "${@:2}"
  compile build/bin/Library.dll Other.cs -target:library
  prints "stale: [$1]" build/bin/app
}

with_library "" 12 'public static int Earlier() => 0;' 'public override string ToString() => "slow";'
prints "Library.dll: another build Stale: only the kernels whose code differs" hyb inspect build/bin/app_OMP.dll
with_library Stepped 11
says "Library.Add" "another build"
with_library Paired 'public int Third;'
with_library Counted 'public override int Next(int x) => x - 1;'
says "the override SlowCounter.Next was added"
cp Library.dll build/bin

# A servicing patch has another MVID, and mostly the same IL. Here the satellite has the other MVID.
succeeds hyb inspect build/bin/app_OMP.dll
says "System.Private.CoreLib.dll, version"
core=$(tr '\0' ' ' <build/bin/app_OMP.dll | LC_ALL=C grep -aoP 'System.Private.CoreLib \K[0-9a-f-]{36}')
LC_ALL=C sed -i "s/$core/${core//[0-9a-f]/0}/" build/bin/app_OMP.dll
lacks build/bin/app_OMP.dll "$core"
succeeds "$SCENARIO_BUILD/tests/manifest/manifest_seal" build/bin/app_OMP.dll
prints "stale: []" build/bin/app

#!/usr/bin/env bash
# A program that a coverage tool has rewritten runs its own kernels. One whose code a tool has changed is refused.
# shellcheck source=support/changes.sh
source "$(dirname "$0")/support/changes.sh"

cecil=(/usr/lib/mono/gac/Mono.Cecil/0.11*/Mono.Cecil.dll)
[[ -f ${cecil[0]} ]] || skip "no Mono.Cecil 0.11, which Debian has in libmono-cecil-private-cil"

build_changing_program -DCMAKE_BUILD_TYPE=Release
compile_tool Rewriter "${cecil[0]}"

# Usage: after_rewrite STALE_LAUNCHES ASSEMBLY STEP...
after_rewrite() {
  rm -rf copy
  cp -r build/bin copy
  succeeds "$dotnet" tools/Rewriter.dll "copy/$2.dll" "${@:3}"
  prints "stale: [$1]" copy/app
}

after_rewrite "" app
prints "app.dll: the same build, rewritten" hyb inspect copy/app_OMP.dll
for coverage in calls counts detours; do after_rewrite "" app "$coverage"; done
after_rewrite "" Library calls
after_rewrite "" app 116=1 117=1

after_rewrite "Multiply" app 108=1
says "Kernels.Multiply in $work/copy/app_OMP.dll is stale" "app.dll was rewritten"
after_rewrite "Branched Measured" app calls 103=1 114=1
after_rewrite "ByValue OfInt" app 105=1 109=1
after_rewrite "Looked" app 106=1
after_rewrite "Helped" app +Helper=assign
after_rewrite "Helped" app +Helper=throw
after_rewrite "Stepped" Library 11=1
after_rewrite "Paired" Library grow=Pair

#!/usr/bin/env bash
# Usage: fuzz.sh FUZZER OPTION...   Runs it from its seeds, with options for libFuzzer. An input that fails is kept.
# Of the programs in seeds/ only Seed.cs is compiled, unless FUZZ_ALL_SEEDS is set.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/transcoder/support.sh
source "$here/../transcoder/support.sh"
fuzzer=$1
enter "${fuzzer##*/}"
mkdir corpus

seed_hyb() {
  tail -n 12 "$here/../tracing/lines.txt" | tee seed.trace >corpus/trace
  printf 'a\\ b.o: c$$.h \\\n  d\\#.h\n' >corpus/depfile
  printf '%s\n' satellites-only=1 name=app 'flavors=CUDA;OMP' trace-level=2 warnings-as-errors=on sources=a/b.cs \
    'cuda-architectures=all-major;native;90a-real;86' 'nvcc= sm_86 sm_90' >corpus/plan
  printf '%s\n' 'source-directory=/app' '#include "mine.h"' 'user-headers.0/mine.h(3): error' >corpus/output
  echo "A\`2+B[[C, D],[E\`1[[F, G]], H]], I" >corpus/type
  echo 'A[B, C]' >corpus/short-type
}

seed_assemblies() {
  compile Seed "$here/seeds/Seed.cs" -deterministic "-pathmap:$here=/seed,$PWD=/work"
  cp Seed.dll corpus
  cp Seed.pdb Input.pdb
  compile Embedded "$here/seeds/Seed.cs" -deterministic -debug:embedded "-pathmap:$here=/seed,$PWD=/work"
  cp Embedded.dll corpus
  # A seed that is refused would keep the fuzzer at the door.
  transcode 0 --dll-fullpaths Seed.dll --no-legacy-files
  [[ -n ${FUZZ_ALL_SEEDS:-} ]] || return 0
  for source in "$here"/seeds/*.cs; do
    compile Other "$source" -debug-
    transcode 0 --dll-fullpaths Other.dll --no-legacy-files
    cp Other.dll "corpus/$(basename "$source" .cs)"
  done
}

case $fuzzer in
*_hyb) seed_hyb ;;
*_manifest) cp "$here"/../manifest/*.satellite corpus ;;
*_readers)
  seed_assemblies
  cp Seed.pdb corpus
  ;;
*)
  seed_assemblies
  cp "$here/../msbuild/support/old/mine.builtins" corpus
  ;;
esac

ulimit -s 524288 || true
"$fuzzer" -seed=1 -reload=0 -timeout=20 -close_fd_mask=3 -verbosity=0 -print_final_stats=1 "${@:2}" corpus ||
  fail "the input is in $PWD"

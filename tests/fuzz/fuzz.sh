#!/usr/bin/env bash
# Usage: fuzz.sh FUZZER OPTION...   Runs it from its seeds, with options for libFuzzer. An input that fails is kept.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/transcoder/support.sh
source "$here/../transcoder/support.sh"
fuzzer=$1
enter "${fuzzer##*/}"
mkdir corpus

if [[ $fuzzer == *_hyb ]]; then
  tail -n 12 "$here/../tracing/lines.txt" | tee seed.trace >corpus/trace
  printf 'a\\ b.o: c$$.h \\\n  d\\#.h\n' >corpus/depfile
  printf '%s\n' satellites-only=1 name=app 'flavors=CUDA;OMP' trace-level=2 warnings-as-errors=on >corpus/plan
else
  compile Seed "$here/Seed.cs" -deterministic "-pathmap:$here=/seed,$PWD=/work"
  cp Seed.dll corpus
  cp Seed.pdb Input.pdb
  # A seed that is refused would keep the fuzzer at the door.
  transcode 0 --dll-fullpaths Seed.dll
fi
if [[ $fuzzer == *_readers ]]; then cp Seed.pdb corpus; fi
if [[ $fuzzer == *_transcoder ]]; then cp "$here/../msbuild/support/old/mine.builtins" corpus; fi

"$fuzzer" -seed=1 -reload=0 -timeout=20 -close_fd_mask=3 -verbosity=0 -print_final_stats=1 "${@:2}" corpus ||
  fail "the input is in $PWD"

#!/usr/bin/env bash
# Usage: system.sh REPOSITORY C_COMPILER
# Only src/system/ calls the operating system. src/device/ is left out, since it is C++ for generated code.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cd "$1"
compiler=$2
iso_headers=({assert,ctype,errno,fenv,float,inttypes,limits,math,setjmp,signal,stdalign,stdarg,stdatomic,stdbool}.h
  {stddef,stdint,stdio,stdlib,stdnoreturn,string,time}.h)

# The functions that these headers declare, given the compiler's options.
functions() {
  printf '#include <%s>\n' "${iso_headers[@]}" | "$compiler" -E -P -dD "$@" -x c - |
    grep -oP '\b[a-z]\w*(?= ?\()' | LC_ALL=C sort -u
}

# The layer's own header brings pthread.h in.
extensions=$(LC_ALL=C comm -13 <(functions -std=c17) <(functions -std=c17 -D_GNU_SOURCE -include pthread.h))
check() {
  awk -v iso_headers="${iso_headers[*]}" -f "$here/source.awk" -f "$here/system.awk" <(echo "$extensions") "$@"
}

planted=$(check <(printf '%s\n' '#include <unistd.h>' 'strdup(a); /* getline(' 'fileno( */ fopen("memmem(");') || true)
[[ $(cut -d' ' -f2 <<<"$planted" | xargs) == '<unistd.h> strdup fopen' ]] ||
  { echo "planted calls gave: $planted"; exit 1; }

mapfile -t files < <(find src tool -name '*.[ch]' -not -path 'src/system/*' -not -path 'src/device/*' | sort)
check "${files[@]}"

#!/usr/bin/env bash
# Each stated limit gives a message that names it, within 1 GiB of data.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/transcoder/support.sh
source "$here/../transcoder/support.sh"
# shellcheck source=tests/limits/shapes.sh
source "$here/shapes.sh"
enter refusals

# refused MESSAGE SOURCE...
refused() {
  printf '%s\n' "${@:2}" >Case.cs
  compile Case Case.cs
  (
    # The stack of 512 MiB, which is not touched, counts as data.
    ulimit -d $(((1024 + 512) * 1024))
    transcode 1 --dll-fullpaths Case.dll
  )
  says "error HYB0006" "$1"
  wrote_nothing
}

refused "more than 32 deep" 'struct Pair<A, B> { }' \
  "$(program 'static int Grow<T>(int n) => n == 0 ? 0 : Grow<Pair<T, T>>(n - 1);' "$(kernel 'x = Grow<int>(x);')")"
refused "more than 32 deep" 'class Node<T> { public Node<Node<T>> Next; public virtual int Count() => Next?.Count() ?? 0; }' \
  "$(program 'static Node<int> first = new();' "$(kernel 'x = first.Count();')")"

# It ends, but only after 2^30 instances.
refused "more than 900 MiB" 'struct Left<T> { } struct Right<T> { }' "$(program \
  "$(for i in {0..29}; do echo "static int F$i<T>(int n) => F$((i + 1))<Left<T>>(n) + F$((i + 1))<Right<T>>(n);"; done)" \
  'static int F30<T>(int n) => n;' "$(kernel 'x = F0<int>(x);')")"

refused "4000 calls deep" "$(program "$(for i in {0..4100}; do echo "static int F$i(int n) => F$((i + 1))(n) + 1;"; done)" \
  'static int F4101(int n) => n;' "$(kernel 'x = F0(x);')")"

refused "is larger than" '[System.Runtime.CompilerServices.InlineArray(1 << 16)] struct Many<T> { T first; }' \
  "$(program "$(kernel 'Many<Many<int>> huge = default; huge[x][x] = 1; x = huge[1][1];')")"

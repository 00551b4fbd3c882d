#!/usr/bin/env bash
# Each stated limit gives a message that names it, within 1 GiB of data.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/limits/support.sh
source "$here/support.sh"
enter refusals

# refused_with MESSAGE ARGUMENT...
refused_with() {
  within_mebibytes 1024 transcode 1 "${@:2}"
  says "error HYB0006" "$1"
  wrote_nothing
}

# refused MESSAGE SOURCE...
refused() {
  printf '%s\n' "${@:2}" >Case.cs
  compile Case Case.cs
  refused_with "$1" --dll-fullpaths Case.dll
}

# doubling STATEMENTS: it ends, but only after 2^30 instances.
doubling() {
  echo 'struct Left<T> { } struct Right<T> { }'
  program "$(for i in {0..29}; do
    echo "static int F$i<T>(int[] a, int x) { $1 return F$((i + 1))<Left<T>>(a, x) + F$((i + 1))<Right<T>>(a, x); }"
  done)" 'static int F30<T>(int[] a, int x) => x;' "$(kernel 'x = F0<int>(a, x);')"
}

refused "more than 4096 parts" 'struct Pair<A, B> { }' \
  "$(program 'static int Grow<T>(int n) => n == 0 ? 0 : Grow<Pair<T, T>>(n - 1);' "$(kernel 'x = Grow<int>(x);')")"
refused "more than 32 deep" 'class Node<T> { public Node<Node<T>> Next; public virtual int Count() => Next?.Count() ?? 0; }' \
  "$(program 'static Node<int> first = new();' "$(kernel 'x = first.Count();')")"

refused "more than 100000 methods" "$(doubling '')"
refused "more than 900 MiB" "$(doubling "$(each 100 'a[@] = a[x];')")"

# No kernel reaches these 16^5 instances, but the host might pass an object that any of them makes.
refused "more than 500000 method instances" "$(each 16 'struct S@<T> { }')" "$(program \
  "$(for i in {0..4}; do echo "static void F$i<T>() { $(each 16 "F$((i + 1))<S@<T>>();") }"; done)" \
  'static void F5<T>() { } static void Start() => F0<int>();' 'static object held;' "$(kernel 'x = held is int ? 1 : 0;')")"

# A constant of 64 bits takes nine bytes.
refused "more than 1048576 bytes of IL" "$(program "static void F($(each 199 'double p@,') double last) { }" \
  "$(kernel "$(each 600 "F($(printf '.5,%.0s' {1..199}) .5);")")")"

refused "4000 calls deep" "$(program "$(for i in {0..4100}; do echo "static int F$i(int n) => F$((i + 1))(n) + 1;"; done)" \
  'static int F4101(int n) => n;' "$(kernel 'x = F0(x);')")"

refused "is larger than" '[System.Runtime.CompilerServices.InlineArray(1 << 16)] struct Many<T> { T first; }' \
  "$(program "$(kernel 'Many<Many<int>> huge = default; huge[x][x] = 1; x = huge[1][1];')" \
    '[EntryPoint] static void Wide(Many<int> many) { }')"
says "has too many bytes of parameters"

truncate -s 17M Large.builtins
refused_with "more than 16777216 bytes" --dll-fullpaths Case.dll --builtins Large.builtins
truncate -s 2049M Case.dll
refused_with "larger than 2 GiB" --dll-fullpaths Case.dll
rm Case.dll

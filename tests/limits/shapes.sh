# shellcheck shell=bash
# Programs that grow in one way each. `shape_NAME N` prints the C# of size N.

# shellcheck disable=SC2034 # for the scripts that source this
programs=(kernels classes stages)
# These are one long method, which `kernel` wraps.
# shellcheck disable=SC2034
methods=(statements branches exits locals variables cases calls statics)

# each N TEXT: a line for each number from 1 to N, with that number for @.
each() { seq "$1" | sed "s/.*/${2//@/\&}/"; }

# With `in_loop` set, the statements are the body of a Parallel.For. Roslyn is too slow on so long a lambda.
kernel() {
  if [[ -z ${in_loop-} ]]; then
    printf '[EntryPoint] static void Run(int[] a) { int x = a[0];\n%s\na[0] = x; }\n' "$1"
    return
  fi
  echo 'static int[] table, items; [EntryPoint] static void Run() => Parallel.For(0, items.Length, Body);'
  printf 'static void Body(int i) { int[] a = table; int x = items[i];\n%s\nitems[i] = x; }\n' "$1"
}
program() { printf 'static class Program {\n%s\n}\n' "$*"; }

shape_kernels() {
  each "$1" 'class C@ { [EntryPoint] static void Run(float[] a, float[] b) => Parallel.For(0, a.Length, i => a[i] += @ * b[i]); }'
}
shape_statements() { program "$(kernel "$(each "$1" 'a[@] += x = x * 31 + @;')")"; }
shape_branches() { program "$(kernel "$(each "$1" 'if (a[@] > x) x += @; else a[@] = x;')")"; }
shape_exits() { program "$(kernel "$(each "$1" 'if (a[@] == x++) goto end;') x = -x; end:")"; }
shape_variables() {
  program "$(kernel "$(each "$1" 'int v@ = x; if (a[@] > x) v@ += a[0];') $(each "$1" 'x = x * 31 + v@;')")"
}
shape_locals() { program "$(kernel "$(each "$1" 'int v@ = x; while (a[v@] > @) v@++; x += v@ * v@;')")"; }
shape_cases() { program "$(kernel "switch (x) { $(each "$1" 'case @: x = a[@] * @; break;') }")"; }
shape_calls() {
  program "$(each "$1" 'static int F@(int[] a, int x) => a[x] += @;')" "$(kernel "$(each "$1" 'x = F@(a, x);')")"
}
shape_classes() {
  each "$1" 'class C@ : Base { public int Field@; public override int F() => Field@ + @; }'
  echo 'abstract class Base { public abstract int F(); }'
  program "static Base[] all = [$(each "$1" 'new C@(),')];" "$(kernel 'x = all[x].F();')"
}
shape_statics() { program "$(each "$1" 'static int s@;')" "$(kernel "$(each "$1" 's@ += x;')")"; }
shape_stages() {
  program "[EntryPoint] static void Run(int[] a) { $(each "$1" 'Parallel.For(0, a.Length, i => a[i] += @);') }"
}

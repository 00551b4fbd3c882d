#!/bin/sh
# Usage: with-sanitizers.sh FLAVOR PROGRAM [ARGUMENT...]
# Runs a program on a flavor, with what the sanitizers need if its satellite was built with them.
export HYBRIDIZER_FLAVOR="$1"
shift
runtime=$(ldd "$1_$HYBRIDIZER_FLAVOR.dll" | sed -n 's/.*libclang_rt.asan.* => \(.*\) (0x.*/\1/p')
if [ -n "$runtime" ]; then
  # Without the pool each array is a copy of its exact size. .NET handles signals itself, and never frees some things.
  export LD_PRELOAD="$runtime" HYBRIDIZER_POOL=0 UBSAN_OPTIONS=print_stacktrace=1
  export ASAN_OPTIONS=detect_leaks=0:handle_segv=0:handle_sigfpe=0:use_sigaltstack=0:allocator_may_return_null=1
  # The symbolizer gets the preloaded runtime too, and with that LLVM's may hang as it exits.
  ASAN_SYMBOLIZER_PATH=$(command -v addr2line)
  export ASAN_SYMBOLIZER_PATH
fi
exec "$@"

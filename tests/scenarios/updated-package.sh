#!/usr/bin/env bash
# A new transcoder, header or library in the installation rebuilds what depends on it.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

cp -a "$prefix" "own prefix"
prefix="$work/own prefix"
program FLAVORS OMP
configure
build

# A new transcoder, which writes other code and leaves a mark when it runs.
mv "$prefix/bin/hybridizer" "$prefix/bin/hybridizer.old"
cat >"$prefix/bin/hybridizer" <<'END'
#!/bin/sh
"$0.old" "$@" && echo 'extern const char news[] = "from the new transcoder";' >>app_OMP.cpp && touch transcoded
END
chmod +x "$prefix/bin/hybridizer"
build
holds build/bin/app_OMP.dll "from the new transcoder"
kept app.dll

touch "$prefix/lib/hybridizer/Hybridizer.KernelLibrary.dll"
build
rebuilt transcoded

echo "/* changed */" >>"$prefix/include/hybridizer/fault.h"
build
rebuilt app_OMP.o
kept app.dll

echo changed >>"$prefix/lib/hybridizer/libhybridizer_runtime.so"
build
succeeds cmp "$prefix/lib/hybridizer/libhybridizer_runtime.so" build/bin/libhybridizer_runtime.so
prints "result 11" build/bin/app
build_does_nothing

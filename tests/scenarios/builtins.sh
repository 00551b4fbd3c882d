#!/usr/bin/env bash
# BUILTINS maps a method to a native function, and an edit of the file rebuilds the kernels.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

cat >my.builtins <<'END'
<BuiltInConfiguration><Functions>
  <BuiltInFunction DeclaringType="Program" MethodName="Step">
    <MethodParameters><string>System.Double</string></MethodParameters>
    <IntrinsicFunction><Name>sqrt</Name></IntrinsicFunction>
  </BuiltInFunction>
</Functions></BuiltInConfiguration>
END
program FLAVORS OMP BUILTINS my.builtins
edit Program.cs 'static void Main' 'static double Step(double x) => 0; static void Main'
edit Program.cs '+= 1' '= 10 + (int)Step(64)'
configure
build
prints "result 18" build/bin/app
edit my.builtins sqrt log2
build
prints "result 16" build/bin/app

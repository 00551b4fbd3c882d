#!/usr/bin/env bash
# The trace properties give a direct call and a launch the same gate and the same names for threads.
# shellcheck source=support/msbuild.sh
source "$(dirname "$0")/support/msbuild.sh"

enter_app app
cp "$repository/tests/tracing/Gated.cs" Program.cs
build -p:HybridizerTraceLevel=2 -p:HybridizerTraceMask=6 -p:HybridizerTraceBlock=1 -p:HybridizerTraceIds=200-300
for way in direct launch; do
  prints "evaluations: 2 on, 0 off" bin/Debug/app $way
  says "[trace 256] Program.cs(10): on True"
done

build
prints "evaluations: 0 on, 0 off" bin/Debug/app direct
does_not_say trace

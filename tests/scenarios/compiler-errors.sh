#!/usr/bin/env bash
# Errors of nvcc and the C++ compiler name the C# line, also without LINE_INFO; headers are inputs.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

program CUDA_ARCHITECTURES 90-real
edit Program.cs 'class Program' '[IntrinsicInclude("step.h")] class Program'
edit Program.cs 'static void Main' '[IntrinsicFunction("my_step")] static int Step() => 0; static void Main'
edit Program.cs '+= 1' '= 10 + Step()'
call=$(grep -n '// kernel' Program.cs | cut -d: -f1)
attribute=$(grep -n IntrinsicInclude Program.cs | cut -d: -f1)
configure
fails run_build
says "step.h" "$work/Program.cs($attribute,19): note: 'step.h' is included for this line"

echo 'HYB_FUNCTION int other_step() { return 5; }' >step.h
fails run_build
says "$work/Program.cs:$call:" my_step
if has_nvcc; then says "$work/Program.cs($call): error"; fi
lacks "$generated/app_OMP.cpp" "#line"

echo 'HYB_FUNCTION int my_step() { return five; }' >step.h
fails run_build
says "$work/step.h:1:" "$work/Program.cs($attribute,"

edit step.h five 5
build
prints "result 15" build/bin/app
edit step.h 5 7
build
prints "result 17" build/bin/app
build_does_nothing

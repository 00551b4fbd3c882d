#!/usr/bin/env bash
# By default a satellite suits every card that the toolkit knows, whether or not the machine has one.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

need_nvcc
program FLAVORS CUDA
configure
CUDA_VISIBLE_DEVICES="" build
succeeds strings build/bin/app_CUDA.dll
for major in $("$SCENARIO_NVCC" --list-gpu-code | sed 's/.$//' | sort -u); do
  grep -qE "^(sm_[0-9]+ )*${major}[0-9] (sm_[0-9]+ )*compute_[0-9]+$" "$log" || fail "nothing was built for ${major}x"
done

configure -DCMAKE_CUDA_ARCHITECTURES=61
fails run_build
says "'61' is too old: Hybridizer needs 70 or later"
configure -DCMAKE_CUDA_ARCHITECTURES=79
fails run_build
says "cannot build the CUDA architecture '79'" " 90"
is_gone build/bin/app_CUDA.dll

# A double of the tool that reports the cards.
mkdir tools
printf '#!/bin/sh\nprintf "8.6\\n8.6\\n"\n' >tools/nvidia-smi
chmod +x tools/nvidia-smi
configure -DCMAKE_CUDA_ARCHITECTURES=native
PATH="$work/tools:$PATH" build
holds build/bin/app_CUDA.dll "sm_86 compute_86"

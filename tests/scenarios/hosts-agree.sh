#!/usr/bin/env bash
# A C program and a C# program choose the same flavor, join the same arguments and word a fault alike.
# shellcheck source=support/scenario.sh
source "$(dirname "$0")/support/scenario.sh"

cp "$repository"/tests/host/agreement/* .
project "hybridizer_add_kernels(kernels SOURCES Kernels.cs FLAVORS OMP)" \
  "hybridizer_add_kernels(app EXECUTABLE SOURCES Program.cs REFERENCES kernels FLAVORS OMP)" \
  "add_executable(host main.c)" "target_link_libraries(host PRIVATE kernels)"
configure
build

both_say() {
  succeeds build/bin/app
  mv "$log" dotnet.log
  succeeds build/host
  diff dotnet.log "$log" || fail "the hosts differ"
  says "$@"
}

# Without the pool a CPU flavor works on a copy of each buffer, as a GPU does.
for pool in 1 0; do
  HYBRIDIZER_POOL=$pool both_say "OMP 90000 200000000000002 4, misaligned by 0 distance 12"
done
says "System.IndexOutOfRangeException: Index 2 is outside the bounds of length 2. At $work/Kernels.cs(" \
  "System.NullReferenceException: A null" "System.DivideByZeroException: An integer" "System.OverflowException: An" \
  "System.InvalidCastException: Kernels+Animal cannot be cast to Kernels+Cage\`1[System.Int32[,]]. At" \
  "System.ArgumentException: Is it négatif? At" "System.FormatException: no full stop. At" \
  "threw Kernels+Refusal\`1[System.Collections.Generic.KeyValuePair\`2[System.Int32,System.Int64[]]]. At" \
  "System.InvalidOperationException: The kernel called __trap."

for setting in '' autocpu Omp; do HYBRIDIZER_FLAVOR=$setting both_say "OMP 90000"; done
HYBRIDIZER_FLAVOR=Vulkan both_say "HYBRIDIZER_FLAVOR is 'Vulkan'; it must be CUDA, OMP, AVX, AVX2, AVX512 or AUTOCPU."
HYBRIDIZER_FLAVOR=cuda both_say "No CUDA satellite was found. Build the program with that flavor, or change"
GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F HYBRIDIZER_FLAVOR=AVX512 \
  both_say "This processor cannot run the AVX512 flavor."

# What a C program gains has no name outside ours and its target's, and needs only the C library.
object=build/hybridizer-generated/kernels/kernels_kernels.o
for file in "$object" "$prefix/lib/hybridizer/libhybridizer_launcher.a"; do
  succeeds nm --defined-only --extern-only --format=just-symbols "$file"
  if grep -vE '^(hyb_|hybridizer_|kernels_|$)|:$' "$log"; then fail "$file defines other names"; fi
  succeeds nm --undefined-only "$file"
  does_not_say system_ pthread_create pthread_once posix_spawn
done

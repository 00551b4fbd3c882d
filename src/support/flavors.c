#include "support/flavors.h"
#include "system/strings.h"

#include "support/arena.h"

/* The runtime must test the processor for all that these flags allow. */
static const Flavor flavors[] = {
    {"CUDA", "CUDA", FLAVOR_NUMBER_CUDA, true, 0, ""},
    {"OMP", "OMP", FLAVOR_NUMBER_OMP, false, 0, ""},
    {"AVX", "AVX", FLAVOR_NUMBER_AVX, false, 32, "-mavx"},
    {"AVX2", "AVX", FLAVOR_NUMBER_AVX, false, 32, "-mavx2 -mfma -mf16c -mbmi -mbmi2"},
    {"AVX512", "AVX512", FLAVOR_NUMBER_AVX512, false, 64,
     "-mavx512f -mavx512vl -mavx512bw -mavx512dq -mavx512cd -mfma -mf16c -mbmi -mbmi2 -mprefer-vector-width=512"},
};

const Flavor *flavor_find(const char *name) {
  for (int i = 0; i < COUNT_OF(flavors); i++)
    if (system_compare_ignoring_case(flavors[i].name, name) == 0) return &flavors[i];
  return NULL;
}

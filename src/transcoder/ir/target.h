/* target.h: what the processor and the compiler of a flavor can do. Passes ask this, and never a flavor's name. */
#ifndef HYBRIDIZER_TARGET_H
#define HYBRIDIZER_TARGET_H

#include "support/flavors.h"

typedef struct {
  bool is_gpu;              /* the code is CUDA: threads run in warps and blocks, on memory apart from the host's */
  bool has_constant_memory; /* which is quicker than global memory where all threads read one address */
  bool has_nvcc_faults;     /* see workarounds/ */
  bool has_gangs;           /* loops and blocks run in the lanes of vector registers: see vectorise/ */
  bool has_vectors;         /* .NET's vector types use its instructions: see import/vectors.h */
  bool can_check_races;     /* see checking/ */
  bool can_show_locals;     /* in a debugger */
} Target;

Target target_of(const Flavor *flavor);

#endif

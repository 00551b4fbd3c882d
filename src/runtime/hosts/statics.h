/* statics.h: the statics of a C host. Their image goes to each device once, and kernels change it there. A launch that
 * may write some takes turns with those that use them. */
#ifndef RUNTIME_STATICS_H
#define RUNTIME_STATICS_H

#include "hosts/kernel_memory.h"

typedef struct Statics Statics;

/* What one launch has of them. */
typedef struct {
  Statics *statics;
  int64_t use; /* StaticsUse */
  struct Placement *placement;
  uint8_t *block; /* its own copy, or null */
} StaticsLoan;

/* Leaves null if the satellite has no values. */
HybStatus statics_open(HybSatellite *satellite, Statics **statics);

/* Adds their buffers to the launch. `statics` may be null. statics_return follows, whatever the status. */
HybStatus statics_lend(Statics *statics, HybLaunch *launch, StaticsLoan *loan);
void statics_add_regions(const StaticsLoan *loan, KernelMemory *memory);
/* Keeps what the kernel stored, and closes `memory`. If it stored what cannot be kept, `*refusal` says what. */
HybStatus statics_keep(const StaticsLoan *loan, const HybLaunch *launch, KernelMemory *memory, const char **refusal);
void statics_return(const StaticsLoan *loan);

#endif

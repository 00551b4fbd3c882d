/* block_use.h: whether a kernel uses thread indices, barriers or shared memory, and so runs on every thread. */
#ifndef HYBRIDIZER_BLOCK_USE_H
#define HYBRIDIZER_BLOCK_USE_H

#include "ir/program.h"

/* A dispatcher has the cases of all kernels, so its effects would let one kernel change what another means. Here a case
 * counts only if this kernel makes its delegate or object, or may get it from the host. Needs solved effects. */
bool kernel_uses_blocks(const Function *kernel);

#endif

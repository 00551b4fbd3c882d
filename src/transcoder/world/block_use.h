/* block_use.h: whether a kernel uses thread indices, barriers or shared memory, and so runs on every thread. */
#ifndef HYBRIDIZER_BLOCK_USE_H
#define HYBRIDIZER_BLOCK_USE_H

#include "ir/program.h"

enum { BLOCK_EFFECTS = EFFECT_INDEX | EFFECT_BARRIER | EFFECT_SHARED };

typedef struct {
  const Position *position; /* of one use, or null if there is none */
  bool can_be_avoided;      /* a launch may store or print something, and end, without coming to any */
} BlockUse;

/* A dispatcher has the cases of all kernels, so its effects would let one kernel change what another means. Here a case
 * counts only if this kernel makes its delegate or object, or may get it from the host. Needs solved effects. */
BlockUse block_use_of(const Function *kernel);

/* By itself, not in a callee. */
bool instruction_uses_blocks(const Instruction *instruction);

#endif

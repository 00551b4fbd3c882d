/* slope.h: how a value changes from one thread to the next, along one chain of calls. Uniformity must assume that what
 * it cannot follow varies. A warning needs evidence, so here it is flat. */
#ifndef HYBRIDIZER_SLOPE_H
#define HYBRIDIZER_SLOPE_H

#include "ir/program.h"

typedef enum {
  SLOPE_LINEAR,    /* by `step`, which for an address is in bytes; 0 is flat */
  SLOPE_SCALED,    /* by the same amount each time, which is not a constant */
  SLOPE_IRREGULAR, /* in any other way */
} SlopeKind;

typedef struct {
  SlopeKind kind;
  int64_t step;
} Slope;

typedef enum {
  ACROSS_WARP, /* only threadIdx.x and the fastest index of a distributed loop change */
  ACROSS_BLOCK,
  ACROSS_GRID,
} SlopeRange;

typedef struct CallChain CallChain;
struct CallChain {
  Function *function;
  const Instruction *call; /* null in the kernel itself */
  CallChain *caller;
  SlopeRange range;
  int depth;
  Map slopes, callees;
};

CallChain *chain_start(Function *kernel, SlopeRange range);
/* Null if the callee is recursive or the chain too long. */
CallChain *chain_extend(CallChain *chain, const Instruction *call);
/* That of the instruction, or for library code that of the user's call. */
const Position *chain_position(const CallChain *chain, const Instruction *instruction);

/* Whether it differs between those threads even if its operands do not. */
bool slope_has_source(const Instruction *instruction, SlopeRange range);
Slope slope_of(CallChain *chain, Instruction *value);
bool slope_is_flat(Slope slope);

#endif

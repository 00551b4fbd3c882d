/* thread_strides.h: how a value changes from one thread to the next, along one chain of calls. Uniformity must assume
 * that what it cannot follow varies. A warning needs evidence, so here that is uniform. */
#ifndef HYBRIDIZER_THREAD_STRIDES_H
#define HYBRIDIZER_THREAD_STRIDES_H

#include "ir/program.h"
#include "loops/strides.h"

typedef enum {
  ACROSS_WARP, /* only threadIdx.x and the fastest index of a distributed loop change */
  ACROSS_BLOCK,
  ACROSS_GRID,
} ThreadGroup;

typedef struct CallContext CallContext;
struct CallContext {
  Function *function;
  const Instruction *call; /* null in the kernel itself */
  CallContext *caller;
  ThreadGroup group;
  int depth;
  Map strides, callees;
};

CallContext *context_of_kernel(Function *kernel, ThreadGroup group);
/* Null if the callee is recursive or the chain too long. */
CallContext *context_of_call(CallContext *context, const Instruction *call);
/* That of the instruction, or for library code that of the user's call. */
const Position *context_position(const CallContext *context, const Instruction *instruction);

/* Whether it differs between those threads even if its operands do not. */
bool instruction_tells_threads_apart(const Instruction *instruction, ThreadGroup group);
Stride thread_stride_of(CallContext *context, Instruction *value);

#endif

/* uniformity.h: which values are the same in all threads of a group that run a function together, and which blocks all
 * of them reach. What is not known to be uniform varies. A load from a uniform address is uniform, and threads that
 * fault do not count. Needs the effects of the functions; changes nothing in them but their loops and users. */
#ifndef HYBRIDIZER_UNIFORMITY_H
#define HYBRIDIZER_UNIFORMITY_H

#include "analysis/schedule.h"
#include "support/map.h"

/* Set `is_seed` and leave the rest zero. It remembers results, so the functions must not change while it is in use. */
typedef struct {
  /* Whether an instruction varies even if its operands do not: a thread index, an atomic, a heap allocation. */
  bool (*is_seed)(const Instruction *instruction);
  Map known;
} UniformityAnalysis;

/* Of one function, for one choice of the parameters that vary. */
typedef struct {
  Function *function;
  /* By id. A slot or stack allocation varies if the threads need one each; an instruction without a value, such as a
   * branch, if its operands do. */
  bool *varies;
  bool result_varies;
  bool has_variation; /* anywhere in it or in its callees */
  Schedule schedule;  /* empty if there can be none, and then after any varying branch all is divergent */
  const Instruction *first_varying_branch;
} Uniformity;

/* `parameters` says which of them vary; null for none. */
const Uniformity *uniformity_of(UniformityAnalysis *analysis, Function *function, const bool *parameters);
/* For the arguments of a call or a parallel loop. Null if the callee is recursive. */
const Uniformity *uniformity_of_callee(UniformityAnalysis *analysis, const Uniformity *caller, const Instruction *call);
/* Whether each thread has to make the call for itself. */
bool uniformity_call_varies(UniformityAnalysis *analysis, const Uniformity *caller, const Instruction *call);

/* Whether a use in this block is outside a loop around the value, which threads may leave in different iterations. */
bool uniformity_outlives_loop(const Uniformity *uniformity, const Instruction *value, const Block *use);
/* The value varies, or outlives such a loop. */
bool uniformity_operand_varies(const Uniformity *uniformity, const Instruction *user, int index);
/* A branch that may keep some of the threads that entered the function from this block, or null if there is none. */
const Instruction *uniformity_divergence(const Uniformity *uniformity, const Block *block);
/* Whether all that follows the start of the block is a fault. */
bool uniformity_must_fault(const Uniformity *uniformity, const Block *block);

#endif

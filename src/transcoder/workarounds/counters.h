/* counters.h: what one function proves about its loop counters. Whatever comes from a parameter, a call or memory may
 * be a counter of a loop elsewhere, and is never proved.
 * Needs:  users, dominators and loops. */
#ifndef HYBRIDIZER_COUNTERS_H
#define HYBRIDIZER_COUNTERS_H

#include "workarounds/repetition.h"

typedef struct {
  const Repetition *repetition;
  const Function *function;
  Map proved; /* the counters that cannot wrap around, their next values, and the tests that end their loops */
} Counters;

Counters counters_find(const Repetition *repetition, Function *function);

/* Whether a comparison is the test of an ordinary loop: its counter moves towards the limit and cannot step around the
 * end of its type, or has a step that no inlining can make a constant, or runs until it equals the limit. */
bool counters_is_loop_test(const Counters *counters, const Instruction *comparison);
/* Whether the value may move in constant steps from iteration to iteration, and wrap around. */
bool counters_may_wrap(const Counters *counters, const Instruction *value);
/* Whether the highest bit of an integer is known to be clear. */
bool counters_is_non_negative(const Counters *counters, const Instruction *value);

#endif

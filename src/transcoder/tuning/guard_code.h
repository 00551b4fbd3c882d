/* guard_code.h: a guard as instructions. It branches only where the next step would not be safe otherwise. */
#ifndef HYBRIDIZER_GUARD_CODE_H
#define HYBRIDIZER_GUARD_CODE_H

#include "loops/guard.h"

/* Writes the test at the end of `block`. What is computed before guard_close dominates `passed`. */
void guard_open(Guard *guard, Block *block, Block *otherwise, const Position *position);
Instruction *guard_value(Guard *guard, Instruction *invariant);
Instruction *guard_sum(Guard *guard, Linear sum);
Instruction *guard_address(Guard *guard, Instruction *base, Linear index);
/* Computes all that it has asked for so far. A change to the function may leave those values impossible to copy. */
void guard_settle(Guard *guard);
void guard_require(Guard *guard, Instruction *condition);
void guard_require_alignment(Guard *guard, Instruction *base, int alignment);
/* Branches on all that it has asked for so far. */
void guard_test_so_far(Guard *guard);
void guard_close(Guard *guard, Block *passed);
/* Likewise, but leaves its last branch to a guard behind it that fails to the same place. */
void guard_hand_over(Guard *guard, Guard *next, Block *next_test);

#endif

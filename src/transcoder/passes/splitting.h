/* splitting.h: cuts a method of thousands of lines into functions that each end by calling the next, since the time of
 * C++ compilers and of ptxas grows with the square of a function's size.
 *
 *   f(a) { x = ...; REST }   ->   f(a) { x = ...; return f2(a, x); }   f2(a, x) { REST }
 *
 * A cut needs a place that is in no loop, that no path passes by to a later one, and where few values are live.
 * Needs:  a ready function that is no draft.
 * Limits: not in library code, a debuggable build, or a function with a parallel loop or shared memory.
 * Tests:  tests/limits/LongMethod.cs.in */
#ifndef HYBRIDIZER_SPLITTING_H
#define HYBRIDIZER_SPLITTING_H

#include "ir/ir.h"

void split_long_function(Function *function);
/* Moves all that `start` leads to into a new function, which takes the values that it needs. Nothing else may lead
 * there. The one block ahead of `start` is left without a terminator. */
Function *split_off(Arena *arena, Block *start, InstructionList *arguments);

#endif

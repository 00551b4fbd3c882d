/* vectorise.h: on a target with gangs, runs the iterations of a parallel loop, or the threads of a block, in the lanes
 * of vector registers. A gang is the lanes that run together. Accepts the body of a distributed loop, and a block
 * kernel.
 *
 *   body(a, i):                     body(a, i, lanes):            i is that of the first lane
 *     x = load a[i]            ->     x = GANG_LOAD &a[i], lanes
 *     if (x > 0)                      m = lanes & (x > 0)
 *       store a[i], x * 2             if (GANG_ANY m) GANG_STORE &a[i], x * 2, m
 *
 * Needs:  a planned program.
 * Leaves: functions over varying types and the intrinsics for gangs, which no later pass may optimise.
 * Limits: obstacles.c lists them. A loop or kernel that meets one stays as it was, with a note. So does a
 *         loop that profit.c expects to be quicker in scalar code.
 * Tests:  tests/conformance/ on those flavors, above all simd/; tests/transcoder/cases/Vectorised.cs */
#ifndef HYBRIDIZER_VECTORISE_H
#define HYBRIDIZER_VECTORISE_H

#include "ir/program.h"

void vectorise(Program *program);

#endif

/* vectorise.h: on the SIMD flavors, runs the iterations of a parallel loop, or the threads of a block, in the lanes of
 * vector registers. A gang is the lanes that run together.
 * Needs:  a planned program.
 * Leaves: functions over varying types and the intrinsics for gangs, which no later pass may change; a note for each
 *         loop or kernel that it leaves as it was.
 * Tests:  tests/conformance/ on those flavors, above all simd/; tests/transcoder/cases/Vectorised.cs */
#ifndef HYBRIDIZER_VECTORISE_H
#define HYBRIDIZER_VECTORISE_H

#include "ir/program.h"

void vectorise(Program *program);

#endif

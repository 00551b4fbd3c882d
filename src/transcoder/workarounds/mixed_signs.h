/* mixed_signs.h: keeps ptxas from taking a signed comparison for an unsigned one.
 * Where a branch on `a < b` leads straight to another on the same two 32-bit registers, it drops the second whatever
 * their signs, so `if (i < n) x = (uint)i < (uint)n ? ...` goes wrong for a negative i (CUDA 12.6 and 13.0). Where a
 * comparison or a call gets a number whose sign was changed, it therefore gets it in another register. The headers do
 * the same for the check of an index. An unsigned comparison that nvcc itself makes of two signed ones is not seen.
 * Tests:  tests/conformance/semantics/MixedSigns.cs, tests/transcoder/cases/SignsApart.cs */
#ifndef HYBRIDIZER_MIXED_SIGNS_H
#define HYBRIDIZER_MIXED_SIGNS_H

#include "ir/program.h"

void mixed_signs_separate(Program *program);

#endif

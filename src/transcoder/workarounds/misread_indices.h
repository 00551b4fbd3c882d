/* misread_indices.h: keeps nvcc from taking apart an index that it would get wrong (CUDA 13.0, up to sm_90).
 * It takes a product that is subtracted to be added, so after `a[9 - 3 * (m & 3)] = 4` it does not load a[3] again. And
 * it derives `a[c - k + 3]` from `a[c - k]` by the difference of their constants, even if c + 3 has wrapped around.
 * Such an index is hidden where it is used, passed or returned. A product that one function makes and another, to which
 * it is passed, subtracts is not seen.
 * Tests:  tests/conformance/semantics/BackwardIndices.cs, tests/transcoder/cases/HiddenIndices.cs */
#ifndef HYBRIDIZER_MISREAD_INDICES_H
#define HYBRIDIZER_MISREAD_INDICES_H

#include "ir/program.h"

void misread_indices_hide(Program *program);

#endif

/* cub.h: the file that instantiates hybridizer/cuda/cub.h for the primitives that a program calls. It is apart from the
 * kernels because it has host code, and because it is slow to compile and seldom changes.
 * Tests: tests/transcoder/cases/Primitives*.cs, tests/scenarios/primitives.sh */
#ifndef HYBRIDIZER_EMIT_CUB_H
#define HYBRIDIZER_EMIT_CUB_H

#include "types/model.h"

/* `calls` are methods of HybPrimitives. The text has no bytes if CUB serves none of them. */
Text emit_cub(Arena *arena, MethodList calls);

#endif

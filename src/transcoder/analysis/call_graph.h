/* call_graph.h: the functions that one kernel calls. */
#ifndef HYBRIDIZER_CALL_GRAPH_H
#define HYBRIDIZER_CALL_GRAPH_H

#include "ir/ir.h"

/* The function itself, and then all that it calls, directly or not. */
FunctionList call_graph_from(Arena *arena, Function *function);

bool functions_have_intrinsic(FunctionList functions, IntrinsicId id);

#endif

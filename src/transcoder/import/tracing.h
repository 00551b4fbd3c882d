/* tracing.h: the calls of KernelTrace, behind the gate that the build's options give. */
#ifndef HYBRIDIZER_TRACING_H
#define HYBRIDIZER_TRACING_H

#include "ir/builder.h"

/* Null for any other method. */
Instruction *import_tracing(Builder *builder, const Method *method, Instruction **arguments);
/* What a branch tests: the gate itself where that is the flag that a message has just set, or else `condition`. */
Instruction *import_trace_gate(Instruction *condition);

#endif

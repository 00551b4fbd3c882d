/* verify.h: checks the graph, dominance and types of a function, and fails the compilation if they are wrong. */
#ifndef HYBRIDIZER_VERIFY_H
#define HYBRIDIZER_VERIFY_H

#include "ir/ir.h"

void verify_function(Function *function, const char *after);

#endif

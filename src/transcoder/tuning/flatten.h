/* flatten.h: brings all that a nest does with memory into one function, where each value has one name. */
#ifndef HYBRIDIZER_FLATTEN_H
#define HYBRIDIZER_FLATTEN_H

#include "loops/nest.h"

/* Gives the nest a copy of its call's callee. Returns why that cannot be tuned, or null. */
const char *flatten_nest(Nest *nest);
/* Gives a nest that has only its arena and entry point a copy of the parallel loop of another. */
void flatten_fork(Nest *nest, const Nest *original);
/* Folds and drops what is dead, without moving anything ahead of its conditions. Leaves users and loops found. */
void flatten_tidy(Nest *nest);

/* forwarding.c: a load from a struct on the stack takes its value from the one store that can have put it there. */
bool forward_struct_slots(Function *function);

#endif

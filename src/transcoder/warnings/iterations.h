/* iterations.h: what two iterations of a parallel loop have in common. A guard has to rule dependences out, so it takes
 * the unknown to meet. A warning needs evidence, so here the unknown differs, and is run by one iteration only.
 *
 * Limits: a bound that only a launch can tell is taken to be large. */
#ifndef HYBRIDIZER_ITERATIONS_H
#define HYBRIDIZER_ITERATIONS_H

#include "loops/accesses.h"

/* Which iterations come to a block. */
typedef enum {
  REACH_UNKNOWN,
  REACH_MATCHES, /* those whose data equal something, which may be a key that only one has */
  REACH_SOME,    /* those whose data pass another test, or every few */
  REACH_MOST,    /* all but a few at the ends, so also neighbours */
} Reach;

/* Iterations that differ in one index, and agree in the others. */
typedef struct {
  Nest *nest;
  Instruction *index;
  const Loop *axis;
  int64_t trips; /* at most; INT64_MAX if unknown */
  MemoryAccesses accesses;
  Map synchronised, common, indexed;
  Reach *reach;
} Iterations;

/* A copy of the loop's body with the user's methods inlined. Null if its iterations may run one at a time. */
Nest *iterations_flatten(EntryPoint *entry, Instruction *loop);
Iterations iterations_along(Nest *nest, int axis);

Reach iterations_reaching(const Iterations *iterations, const Instruction *instruction);
/* It may be under a lock, or wait for a signal. */
bool iterations_synchronise_at(const Iterations *iterations, const Instruction *instruction);
/* They compute the same value. The counters of their inner loops need only have some value in common. */
bool iterations_share(Iterations *iterations, Instruction *value);
/* Whether the first access of an iteration has the place of the second access of the one `distance` further on. */
bool iterations_meet(Iterations *iterations, const MemoryAccess *first, const MemoryAccess *second, int distance);

#endif

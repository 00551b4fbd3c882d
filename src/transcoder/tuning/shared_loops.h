/* shared_loops.h: an inner loop whose iterations the lanes of a team run side by side: see teams.h. */
#ifndef HYBRIDIZER_SHARED_LOOPS_H
#define HYBRIDIZER_SHARED_LOOPS_H

#include "loops/reductions.h"
#include "tuning/conflicts.h"

enum { LEAST_SHARED_TRIPS = 16, WARP_LANES = 32, BLOCK_LANES = 256 };
/* In a relay, a lane takes this many neighbouring iterations for each turn. */
enum { RELAY_RUN = 4 };

typedef struct {
  Batch batch;
  Guard guard; /* for each run of it */
  Conflicts conflicts;
  LIST(Reduction) reductions;
  InstructionList early_checks; /* of indices, for all lanes, ahead of their place */
  bool has_checks, has_late_checks, stores, relays;
  int relay_cost, other_cost; /* of one iteration */
} SharedLoop;

/* Returns why the loop cannot be shared, or null. */
const char *shared_loop_plan(Nest *nest, Block *header, SharedLoop *shared);
/* Leaves the builder where the guard has passed, and returns the block for where it has not. */
Block *shared_loop_write_guard(SharedLoop *shared, Builder *builder);

/* team_code.c */
void team_write_loop(SharedLoop *shared, int lanes);
/* For the accesses that all lanes come to together. */
void team_write_access(Instruction *access, int lanes);

#endif

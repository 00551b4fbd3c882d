/* schedule.h: the order in which a group of threads that run in step passes through a function with divergent branches.
 * The blocks are put in a row of stops. The group always goes to the first stop where some of its threads may wait, so
 * threads reconverge as early as they can. This is Moll and Hack's partial linearisation, with a stop for the end of
 * each loop's body.
 *
 *   A; if (divergent) B; else C; D      stops:    A   B     C     D
 *                                       waiting:      B, C  C, D  D
 *
 * Needs:  function_find_loops.
 * Limits: no irreducible graph, and at most 1024 blocks and 256 arms of a switch. */
#ifndef HYBRIDIZER_SCHEDULE_H
#define HYBRIDIZER_SCHEDULE_H

#include "ir/ir.h"

typedef struct Stop Stop;

typedef struct {
  Stop *stop;
  int since;                 /* the latest time, a start or an end of a stop, at which threads were left there */
  const Instruction *branch; /* at which they diverged */
} Waiting;

typedef LIST(Waiting) WaitingList;

struct Stop {
  int index;     /* in the schedule */
  Block *block;  /* null for the last stop, where threads that have returned wait */
  bool is_latch; /* here wait the threads that go round the loop of `block` again */
  /* The nearest stop that comes once before each visit to this one. */
  Stop *anchor;
  /* Where threads may wait when the group arrives. If it holds this stop, there may be none to run it. */
  WaitingList waiting;
  bool is_join;            /* threads may come to one visit by different edges, or at different times */
  bool must_fault;         /* all that follows is a fault, so no thread waits for those that come here */
  bool has_divergent_exit; /* of a latch: threads may leave the loop in different iterations */
};

typedef struct {
  LIST(Stop *) stops;
  Stop **of_block, **latch_of_block; /* by index */
} Schedule;

/* Not if the graph is irreducible, or so large that the lists of waiting threads could outgrow memory. */
bool schedule_is_possible(const Function *function);
Schedule schedule_make(Function *function);
/* Finds where threads wait, if the terminators marked in `varies` (by id) diverge. Call it again as that set grows.
 */
void schedule_find_divergence(Schedule *schedule, const bool *varies);

/* Where an edge leads; for a return, `to` is null. */
Stop *schedule_target(const Schedule *schedule, const Block *from, const Block *to);
/* Whether threads that do not fault can take different edges, should the block's terminator vary. */
bool schedule_can_diverge(const Schedule *schedule, const Block *block);
bool stop_waits_for(const Stop *stop, const Stop *other);
/* The first of the other stops at which threads may wait, or null. */
const Waiting *stop_first_waiting(const Stop *stop);
/* Whether it runs with all the threads that ran its anchor. */
bool stop_is_converged(const Stop *stop);

#endif

/* schedule.h: how a group of threads that run in step passes through a function whose branches may part them.
 * The blocks are put in a row of stops. The group always goes to the first stop where some of its threads may wait, so
 * threads that were parted meet again as early as they can. This is Moll and Hack's partial linearisation, with a stop
 * for the end of each loop's body. Needs function_find_loops. */
#ifndef HYBRIDIZER_SCHEDULE_H
#define HYBRIDIZER_SCHEDULE_H

#include "ir/ir.h"

typedef struct Stop Stop;

typedef struct {
  Stop *stop;
  int since;                 /* the latest time at which threads were left there: 2 * place, + 1 for the stop's end */
  const Instruction *branch; /* that parted them from the others */
} Waiting;

typedef LIST(Waiting) WaitingList;

struct Stop {
  int place;
  Block *block;  /* null for the last stop, where threads that have returned wait */
  bool is_latch; /* here wait the threads that go round the loop of `block` again */
  /* The nearest stop that comes once before each visit to this one. */
  Stop *anchor;
  /* Where threads may wait when the group arrives. If it holds this stop, there may be none to run it. */
  WaitingList waiting;
  bool is_join;   /* threads may come to one visit by different edges, or at different times */
  bool is_doomed; /* all that follows is a fault, so no thread waits for those that come here */
  bool is_ragged; /* of a latch: threads may leave the loop in different iterations */
};

typedef struct {
  LIST(Stop *) stops;
  Stop **of_block, **latch_of_block; /* by index */
} Schedule;

/* Not if the graph is irreducible, or so large that the lists of waiting threads could outgrow memory. */
bool schedule_is_possible(const Function *function);
Schedule schedule_make(Function *function);
/* Finds where threads wait, if the terminators marked in `varies` (by id) part them. Call it again as that set grows.
 */
void schedule_part(Schedule *schedule, const bool *varies);

/* Where an edge leads; for a return, `to` is null. */
Stop *schedule_target(const Schedule *schedule, const Block *from, const Block *to);
/* Whether threads that do not fault can take different edges, should the block's terminator vary. */
bool schedule_can_part(const Schedule *schedule, const Block *block);
bool stop_waits_for(const Stop *stop, const Stop *other);
/* The first of the other stops at which threads may wait, or null. */
const Waiting *stop_first_waiting(const Stop *stop);
/* Whether it runs with all the threads that ran its anchor. */
bool stop_is_whole(const Stop *stop);

#endif

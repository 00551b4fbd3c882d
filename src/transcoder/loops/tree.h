/* tree.h: the loops of a function, with their induction variables and trip counts. It describes the function as it was
 * when the tree was made.
 * Needs: function_find_loops. */
#ifndef HYBRIDIZER_LOOP_TREE_H
#define HYBRIDIZER_LOOP_TREE_H

#include "ir/ir.h"

/* A phi of a loop's header whose next value is always `phi operation step`. */
typedef struct {
  Instruction *phi;
  Instruction *start; /* null if the loop can be entered with several values */
  Instruction *next;
  Opcode operation; /* +, -, *, /, a shift, or OP_ADVANCE */
  Instruction *step;
  int64_t increment; /* what is added each time if that is a constant of 32 bits; else 0 */
  bool is_direct;    /* `next` is that operation itself, with no cast and no check for overflow */
} Recurrence;

/* The loop goes on only if the condition comes out as `holds`. Each iteration makes the test. */
typedef struct {
  Block *block;
  Instruction *condition;
  bool holds;
} ExitTest;

/* for (counter = first; counter comparison limit; counter += step), where only the counter changes in the loop. */
typedef struct {
  Instruction *counter; /* null if the loop is not of this form */
  Instruction *first, *limit;
  Opcode comparison; /* an ordering */
  Instruction *step; /* null for a parallel loop */
  int64_t increment; /* as in a Recurrence */
  bool never_wraps;
} TripCount;

typedef struct Loop Loop;
typedef LIST(Loop *) LoopList;

struct Loop {
  Block *header; /* null for an axis of a parallel loop, which runs the whole function */
  Loop *parent;
  LoopList children;
  BlockList blocks; /* in order, with those of its children */
  Block *entering;  /* the only block outside that leads to the header, or null */
  LIST(Recurrence) recurrences;
  LIST(ExitTest) tests;
  TripCount trips;
  bool has_early_exit; /* other than at its header, or to a fault */
  bool is_parallel;    /* the program says that its iterations may run in any order */
};

enum { MOST_AXES = 3 };

typedef struct {
  Loop *axes[MOST_AXES]; /* of the parallel loop, in the order of the function's parameters: the innermost first */
  int axis_count;
  LoopList loops; /* the sequential ones, each ahead of its children */
  Loop **of_header;
} LoopTree;

/* If `call` is a parallel loop whose body the function is, its axes are the roots. It may be null. */
LoopTree loop_tree_of(Arena *arena, const Function *function, const Instruction *call);
/* The innermost sequential loop that holds the block, or null. */
Loop *loop_of_block(const LoopTree *tree, const Block *block);
/* The loop that the value is the counter of, or null. */
Loop *loop_of_counter(const LoopTree *tree, const Instruction *value);

/* Needs no tree. */
bool recurrence_of(const Instruction *phi, Recurrence *recurrence);
bool recurrence_is_additive(const Recurrence *recurrence);

bool loop_has_block(const Loop *loop, const Block *block);
bool loop_defines(const Loop *loop, const Instruction *value);
/* Each iteration that goes on to another runs the block. */
bool loop_always_runs(const Loop *loop, const Block *block);
/* It is defined outside the loop, or follows from such values by arithmetic alone. The loop may be an axis. */
bool loop_is_invariant(const Loop *loop, const Instruction *value);
/* It counts by ones in 32 bits, from `first` up to but not including `limit`. */
bool loop_is_canonical(const Loop *loop);
/* Where the header of a loop with a trip count leads. */
Block *loop_body(const Loop *loop);
Block *loop_exit(const Loop *loop);
/* Negative if that is not a constant, or the loop may end early. */
int64_t loop_constant_trips(const Loop *loop);
int loop_size(const Loop *loop);

/* Control never comes back from it. */
bool block_faults(const Block *block);
/* It is in the loop, or is where the loop faults. */
bool block_belongs_to_loop(const Block *block, const Block *header);

#endif

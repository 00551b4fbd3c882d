/* flow.h: the labels of a method, where paths meet and their evaluation stacks become phis. Blocks are imported in IL
 * order as edges reach them. */
#ifndef HYBRIDIZER_FLOW_H
#define HYBRIDIZER_FLOW_H

#include "import/importer.h"

typedef struct Label Label;

/* One copy of a finally handler. The method's own code is the null region. */
typedef struct Region {
  Label *continuation; /* null in the copy for exceptions */
  int clause;
  const struct Region *outer;
} Region;

typedef struct {
  Block *block; /* not terminated yet */
  InstructionList stack;
} Arrival;

struct Label {
  int index;
  const Region *region;
  Block *block; /* null until it is imported */
  InstructionList stack;
  LIST(Arrival) arrivals;
  int turn; /* among the labels that have been reached */
  /* Only where exceptions come to a clause: */
  Block *landing;
  int clause;
};

/* See handlers.h. */
typedef struct {
  Instruction *record; /* null unless the clause is live */
  Instruction *list;   /* the first Thrown.Clause that is in force in its `try`, if the method searches */
} ClauseState;

typedef struct {
  BlockList blocks;
  Instruction *record;
  Block *landing;
} CoveredCode;

enum { TARGET_FORWARD = 1, TARGET_BACKWARD = 2 };

typedef struct {
  Importer importer;
  Arena *arena;
  uint8_t *targets; /* for each instruction, the ways in which branches lead to it */
  const Position **positions;
  const Region *region;
  Map labels;
  LIST(Label *) pending; /* a heap */
  int reached_count;
  ClauseState *handlers;
  LIST(CoveredCode) covered;
} ControlFlow;

Label *flow_label_at(ControlFlow *flow, const Region *region, int index);
/* The block `from` will end with a jump to the label, and bring the present stack there. */
void flow_arrive(ControlFlow *flow, Block *from, Label *label);
/* The same, for an instruction of the present region. */
void flow_go_to(ControlFlow *flow, Block *from, int index);
/* Starts the block of the first label that has been reached and not imported. Null if there is none. */
Label *flow_open_next(ControlFlow *flow);

#endif

/* axes.h: the axes of a collapsed loop, and their order. */
#ifndef HYBRIDIZER_AXES_H
#define HYBRIDIZER_AXES_H

#include "loops/accesses.h"

typedef struct {
  LoopList loops;      /* that it stands for; none if the parallel loop has it already */
  Linear first, limit; /* of those loops, together */
  const Loop *original;
  /* Values of the function. */
  Instruction *index, *start;
} Axis;

typedef LIST(Axis) AxisList;

/* The outermost first. */
AxisList axes_of_call(const Nest *nest);
bool axes_have_loop(AxisList axes, const Loop *loop);
const Loop *axis_loop_around(const Axis *axis, const Instruction *instruction);
const char *axis_name(const Nest *nest, const Axis *axis);

/* Keeps as many as a loop can have, and puts last the one along which neighbouring threads do best. */
LoopMapping axes_arrange(Nest *nest, const MemoryAccesses *accesses, AxisList *axes);
/* Makes them the indices of the function and the bounds of its call. */
void axes_install(Guard *guard, AxisList axes);

#endif

/* closing.h: finds all that the entry points reach, and turns dispatch into direct calls.
 *
 *   shape.Area()   ->   id = type_id(shape); if (id == Circle) Circle.Area(shape); else if (id == Square) ...
 *
 * Limits: a call has cases for what class_flow.h sees reach it. Any other class or delegate is a fault at run time.
 * Leaves: program->reached, whose functions are all ready and hold no OP_BOX_ARRAY; the host's types and statics. */
#ifndef HYBRIDIZER_CLOSING_H
#define HYBRIDIZER_CLOSING_H

#include "ir/program.h"

void world_close(Program *program);
/* Lists the reached functions again, with the call that first reaches each, and marks recursion. */
void world_list_reached(Program *program);

#endif

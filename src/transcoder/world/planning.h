/* planning.h: how each entry point is launched: its mode, what it needs, and what is copied each way. */
#ifndef HYBRIDIZER_PLANNING_H
#define HYBRIDIZER_PLANNING_H

#include "ir/program.h"

void plan_launches(Program *program);

#endif

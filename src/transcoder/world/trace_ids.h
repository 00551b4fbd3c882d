/* trace_ids.h: tells each trace call its thread's id and block, through two more parameters on the way to it.
 *
 *   body(i) { f(); }  f() { print(TRACE_ID); }   ->   body(i) { f(i, block); }  f(id, block) { print(id); }
 *
 * Needs:  a closed world, with the loops not yet distributed.
 * Leaves: no INTRINSIC_TRACE_* in what is reached. Functions that lead to none are untouched, and no kernel
 *         reads a thread index that read none before.
 * Tests:  tests/tracing/ */
#ifndef HYBRIDIZER_TRACE_IDS_H
#define HYBRIDIZER_TRACE_IDS_H

#include "ir/program.h"

void trace_ids_supply(Program *program);

#endif

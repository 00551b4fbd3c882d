/* handlers.h: the clauses of a method (ECMA-335 I.12.4.2). A `finally` is copied to each way out of its `try`. A clause
 * is *live* if exceptions come to it too: it then has a record and a landing, as ir/exceptions.h describes.
 * Live are the user's catches, the clauses inside a live one, and those that world/handlers.h has found to matter.
 *
 * At or under a filter, each catch is also a Thrown.Clause in a list that leads through the callers. The first landing
 * that an exception comes to searches the list, so a filter is a function of its own, which gets the addresses of the
 * variables that it uses. */
#ifndef HYBRIDIZER_IMPORT_HANDLERS_H
#define HYBRIDIZER_IMPORT_HANDLERS_H

#include "import/flow.h"

/* After the variables are declared. Returns the instruction at which the function starts. */
int handlers_start(ControlFlow *flow);
/* The blocks from `first_block` on hold the code of this label. */
void handlers_cover(ControlFlow *flow, const Label *label, int first_block);
/* Once all blocks are complete. */
void handlers_finish(ControlFlow *flow);

void import_landing(ControlFlow *flow, const Label *label);
void import_leave(ControlFlow *flow, int from, int target);
/* endfinally, endfilter or rethrow */
void import_handler_end(ControlFlow *flow, int index);
void import_throw(Importer *importer);

#endif

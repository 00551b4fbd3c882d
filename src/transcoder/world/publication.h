/* publication.h: in .NET a thread that reads a reference gets all of it, and sees its object as it was when the
 * reference was stored. Code that fills a cache counts on that, with or without a lock:
 *
 *   table ??= Build();   use(table[k]);
 *
 * Here an array or a delegate takes two accesses, and a GPU may reorder stores. So where threads share the place, such
 * a store becomes volatile, and so do the loads of a wide reference. An array that only replaces null is read again, as
 * volatile, only if it seems empty.
 *
 * Limits: it accepts a store that is volatile or atomic, is behind a test for null in its function, or goes to a static
 * or a concurrent collection. Any other store is taken to be one that no other thread reads meanwhile. */
#ifndef HYBRIDIZER_PUBLICATION_H
#define HYBRIDIZER_PUBLICATION_H

#include "ir/program.h"

/* Needs the distributed loops and the effects, and keeps the latter up to date. */
void publication_order(Program *program);

#endif

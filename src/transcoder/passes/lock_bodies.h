/* lock_bodies.h: shows analysis/critical_sections.h what a lock guards. A function finds each of its locks once, so
 * that an entry and its exits have one handle, and the short methods that a section calls are inlined.
 *
 *   enter(find(g)); stats.Add(x); exit(find(g))   ->   h = find(g); enter(h); stats.sum += x; exit(h) */
#ifndef HYBRIDIZER_LOCK_BODIES_H
#define HYBRIDIZER_LOCK_BODIES_H

#include "ir/program.h"

bool open_critical_sections(Function *function);

#endif

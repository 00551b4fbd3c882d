/* watches.h: a C++ variable for each C# local, for debuggers. SSA form drops the locals that hold constants, copies or
 * unused values. Keeping them in memory instead would blind the analyses, so a Debug build could behave differently. So
 * the code works on values as always, and each assignment also goes to a variable that nothing reads.
 * Both functions do nothing unless the options ask for debuggable code.
 * Tests: tests/transcoder/cases/Debuggable.cs, tests/gallery/ */
#ifndef HYBRIDIZER_WATCHES_H
#define HYBRIDIZER_WATCHES_H

#include "ir/program.h"

/* Leaves a mark in place of a store to a slot that is being promoted. */
void watches_mark(Instruction *store);
/* Turns the marks into stores, once the analyses are over. */
void watches_lower(Program *program);

#endif

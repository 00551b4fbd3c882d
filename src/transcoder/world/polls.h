/* polls.h: a kernel works on a copy of the host's data, so it never sees a flag that the host sets while it runs.
 * This finds the volatile and atomic reads of the host's data that may repeat. The manifest lists them, so that a .NET
 * host can watch the originals, and a loop around one gets the check of hybridizer/polling.h on its way round.
 *
 *   while (!Volatile.Read(ref stop)) { }   ->   while (!Volatile.Read(ref stop)) { CHECK_POLLING; }
 *
 * Needs:  planned launches.
 * Tests:  tests/conformance/crossing/PolledFlags.cs */
#ifndef HYBRIDIZER_POLLS_H
#define HYBRIDIZER_POLLS_H

#include "ir/program.h"

void polls_guard(Program *program);

#endif

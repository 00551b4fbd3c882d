/* resumption.h: a display's watchdog ends a kernel that runs for some seconds, which the same loops would not do as
 * separate launches. So on a GPU the method of a staged kernel can give way between two parallel loops, and the runtime
 * starts it again at that point. Where there is no watchdog, no slice is ever over.
 *
 *   for (t = 0; t < n; t++)          t = RESUME_POINT == 1 ? frame.t : 0;
 *     Parallel.For(...);             for (; t < n; t++) {
 *                                      if (SLICE_IS_OVER) { frame.t = t; GIVE_WAY 1; }
 *                                      Parallel.For(...);
 *                                    }
 *
 * The frame is device memory. Values that are live at a point are saved there, and locals whose address is taken are
 * there all along. The way back to a point leads through the headers of the loops around it, so the graph stays
 * reducible.
 *
 * Needs:  the joins of run_ahead.h, to which the frame would look like the host's memory.
 * Limits: HYB_FRAME_BYTES for all of that.
 * Tests:  tests/transcoder/cases/StagedKernel.cs, tests/conformance/tuning/TimeLoops.cs */
#ifndef HYBRIDIZER_RESUMPTION_H
#define HYBRIDIZER_RESUMPTION_H

#include "ir/program.h"

/* For a staged kernel on a GPU. False if it stays as it is, since the frame is too small. */
bool resumption_add(Function *kernel);

#endif

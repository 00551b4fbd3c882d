/* stamp.h: the file STEM/stamp, which says that a plan was built, and from what.
 * A build tool only sees an input that is newer than the stamp, from the list in STEM/stamp.d. The stamp itself also
 * tells of an input that was replaced by an older one, of a new header and of another environment. */
#ifndef HYB_STAMP_H
#define HYB_STAMP_H

#include <stdint.h>

#include "steps/step.h"

/* It gets the time at which the build began, so that a file saved while it ran counts as newer. */
bool stamp_write(const Build *build, int64_t started);
/* Without it, the build tool carries the plan out again. */
bool stamp_remove(const Plan *plan);
/* False if there is none: the plan then has no satellites, or is being built at this moment. */
bool stamp_is_outdated(const Plan *plan);

#endif

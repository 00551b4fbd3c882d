/* profile.h: what HYBRIDIZER_PROFILE counts for each kernel, and the spans around launches and copies.
 * Call these only if settings()->is_observed. */
#ifndef RUNTIME_PROFILE_H
#define RUNTIME_PROFILE_H

#include "profile/spans.h"

#include <stdbool.h>

/* Between these two calls, what the thread runs and copies counts for this kernel. False if nothing is counted. */
bool profile_launch_begin(const char *flavor, const HybEntryPoint *entry);
void profile_launch_end(void);

/* Between these two calls, the thread's launches count as replayed. */
void profile_replay_begin(Span *span);
void profile_replay_end(const Span *span);
bool profile_is_replaying(void);

/* For the launch in progress. `occupancy` is from 0 to 1. */
void profile_kernel(double milliseconds, double occupancy, bool is_narrow);
/* For the launch in progress, which is counted. `name` is "" for arrays that have none. */
void profile_repeat(const char *name, int64_t bytes);

/* Ends the span of a copy. */
void profile_copy(const Span *span, HybBufferFlags direction, int64_t bytes);

#endif

/* trial.h: undoing a launch that comes to a pending static constructor (see hybridizer/constructors.h), to code that
 * needs the kernel's block variant, or to a fault while it speculates. */
#ifndef RUNTIME_TRIAL_H
#define RUNTIME_TRIAL_H

#include "request/request.h"

static inline bool request_is_trial(const HybLaunch *request, const HybEntryPoint *entry, bool speculates) {
  return (request->flags & HYB_LAUNCH_TRIAL) != 0 || entry->block_variant != 0 || speculates;
}

static inline bool launch_is_trial(const Launch *launch) {
  return request_is_trial(launch->request, launch->entry, launch->context.may_speculate != 0);
}

static inline bool entry_speculates(const HybEntryPoint *entry) {
  return (entry->traits & HYB_TRAIT_SPECULATES) != 0;
}

/* Whether the launch lists all the memory that it may write, so that a trial can put it back. */
bool trial_lists_all_writes(const Launch *launch);
bool trial_speculated_wrongly(const Launch *launch);

/* Whether it has been undone, and the block variant must run in its place. */
bool trial_needs_block_variant(const Launch *launch);

/* Whether the kernel has ended in a way that brings nothing back. */
bool trial_is_undone(const Launch *launch);

/* Whether the kernel changes nothing but its copies of host buffers, so that any run of it can be thrown away. */
bool trial_is_free(const Launch *launch);

HybStatus trial_run(Launch *launch, HybStatus (*run)(Launch *));

#endif

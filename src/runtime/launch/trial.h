/* trial.h: undoing a launch that comes to a pending static constructor; see hybridizer/constructors.h. */
#ifndef RUNTIME_TRIAL_H
#define RUNTIME_TRIAL_H

#include "request/request.h"

static inline bool launch_is_trial(const Launch *launch) {
  return (launch->request->flags & HYB_LAUNCH_TRIAL) != 0;
}

/* Runs a launch whose flags have HYB_LAUNCH_TRIAL. */
HybStatus trial_run(Launch *launch, HybStatus (*run)(Launch *));

#endif

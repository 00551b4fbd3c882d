/* step.h: runs a command unless it, its environment and every file that it read and wrote are as at its last success.
 * Deciding this here gives every build tool the same behaviour: one that cannot see that a generated file came out
 * unchanged would rerun nvcc after each edit of host code. Relative paths are in the plan's work directory. */
#ifndef HYB_STEP_H
#define HYB_STEP_H

#include "steps/description.h"

typedef struct {
  Plan plan;
  StringList inputs;         /* all that the steps so far have read outside the work directory */
  StringList absent_headers; /* where a new file would shadow one of those */
} Build;

/* Runs them side by side. */
bool steps_run(Build *build, const Step *steps, int count);

#endif

/* step.h: runs a command unless it, its environment and every file that it read and wrote are as at its last success.
 * Deciding this here gives every build tool the same behaviour: one that cannot see that a generated file came out
 * unchanged would rerun nvcc after each edit of host code. Relative paths are in the plan's work directory. */
#ifndef HYB_STEP_H
#define HYB_STEP_H

#include "steps/plan.h"

typedef struct Step {
  const char *title;
  StringList command;
  StringList inputs;   /* besides the program itself */
  StringList outputs;  /* the step's record is named after the first */
  const char *depfile; /* where the command lists further inputs, or null */
  bool is_cached;      /* needs one output, a depfile with every header, and show_output */
  /* If set, it gets what the command printed, unless that is nothing. */
  void (*show_output)(const Plan *plan, const struct Step *step, const char *output, bool succeeded);
  /* If set, it stands in for system_start. It may add what has no bearing on the outputs. */
  int (*start)(const Plan *plan, const struct Step *step);
} Step;

typedef struct {
  Plan plan;
  StringList inputs;         /* all that the steps so far have read outside the work directory */
  StringList absent_headers; /* where a new file would shadow one of those */
} Build;

/* Runs them side by side. */
bool steps_run(Build *build, const Step *steps, int count);

#endif

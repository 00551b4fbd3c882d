/* description.h: one command of a build, and the files that it reads and writes. step.h runs it. */
#ifndef HYB_DESCRIPTION_H
#define HYB_DESCRIPTION_H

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
  /* If set, it completes the first output once the command has succeeded. */
  bool (*complete)(const char *output);
} Step;

#endif

/* cub.h: the steps for the library of hybridizer/cub_call.h. */
#ifndef HYB_CUB_H
#define HYB_CUB_H

#include "steps/step.h"

/* The transcoder leaves this file only for a program that calls primitives that CUB serves. */
const char *cub_source(const Plan *plan);
const char *cub_library(const Plan *plan);
/* Call it after the translation. */
bool cub_is_needed(const Plan *plan);

Step cub_compile_step(const Plan *plan, StringList codes);
Step cub_link_step(const Plan *plan);

#endif

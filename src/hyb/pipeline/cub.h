/* cub.h: the further steps for a CUDA satellite whose program calls primitives that CUB serves. */
#ifndef HYB_CUB_H
#define HYB_CUB_H

#include "steps/step.h"

/* The transcoder leaves this file only for such a program. */
const char *cub_source(const Plan *plan);

Step cub_compile_step(const Plan *plan, StringList codes);
/* `manifest` is an object file, and holds the kernels too. */
Step cub_link_step(const Plan *plan, const char *manifest, const char *satellite);

#endif

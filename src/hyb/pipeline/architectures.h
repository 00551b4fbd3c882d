/* architectures.h: from CMake's way of naming CUDA architectures to nvcc's. */
#ifndef HYB_ARCHITECTURES_H
#define HYB_ARCHITECTURES_H

#include "steps/plan.h"

/* On older GPUs a thread cannot return or fault ahead of a barrier. */
enum { OLDEST_ARCHITECTURE = 70 };

/* Gives names such as sm_90 (machine code) and compute_90 (PTX), all of which the plan's nvcc can build. */
bool architectures_resolve(const Plan *plan, StringList *codes);
/* Adds the options that make nvcc build those codes. */
void architectures_add_flags(StringList *command, StringList codes);

#endif

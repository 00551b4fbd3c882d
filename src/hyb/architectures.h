/* architectures.h: from CMake's way of naming CUDA architectures to nvcc's. */
#ifndef HYB_ARCHITECTURES_H
#define HYB_ARCHITECTURES_H

#include "plan.h"

/* Gives names such as sm_90 (machine code) and compute_90 (PTX), all of which the plan's nvcc can build. */
bool architectures_resolve(const Plan *plan, List *codes);

#endif

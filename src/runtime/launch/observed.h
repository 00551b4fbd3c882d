/* observed.h: a launch while someone observes it, and the arrays that it uploads although the device had them. */
#ifndef RUNTIME_OBSERVED_H
#define RUNTIME_OBSERVED_H

#include "request/request.h"

/* Calls `run` in a span, and counts it in the profile. */
HybStatus launch_observed(Launch *launch, HybStatus (*run)(Launch *));

#endif

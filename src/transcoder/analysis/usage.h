/* usage.h: what a function does with an address, object or array. Needs function_find_users. */
#ifndef HYBRIDIZER_USAGE_H
#define HYBRIDIZER_USAGE_H

#include "ir/ir.h"

typedef enum {
  USAGE_READ = 1,
  USAGE_WRITTEN = 2,
  USAGE_PASSED = 4,   /* to a callee, whose usage is included */
  USAGE_COMPARED = 8, /* its identity, length or type is looked at */
  USAGE_ESCAPES = 16, /* it is stored, returned or merged, so anything may happen to it later */
  USAGE_STEPS = 32,   /* it is advanced, or read as something larger, so it may reach what lies beside it */
} Usage;

int usage_of(const Instruction *value);

#endif

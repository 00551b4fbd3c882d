/* patterns.h: native instructions that bring their own C++ text, which is how vectorised code is written. */
#ifndef HYBRIDIZER_PATTERNS_H
#define HYBRIDIZER_PATTERNS_H

#include "emit/expression.h"

/* In `text`, $0 to $9 stand for operands, $* for those after the last that it has named, and $p for the position.
 * $s is a lambda that runs `scalar`; that one's operands are constants, or parameters of no function. */
typedef struct Pattern {
  const char *text;
  Level level;
  Instruction *scalar;
} Pattern;

Expression expression_of_pattern(Writer *writer, Instruction *instruction);

#endif

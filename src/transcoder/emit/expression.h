/* expression.h: C++ text with its precedence, shared by the files that make it. */
#ifndef HYBRIDIZER_EXPRESSION_H
#define HYBRIDIZER_EXPRESSION_H

#include "emit/writer.h"

typedef enum {
  LEVEL_POSTFIX,
  LEVEL_UNARY,
  LEVEL_PRODUCT,
  LEVEL_SUM,
  LEVEL_BITS,
  LEVEL_COMPARISON,
  LEVEL_AND,
  LEVEL_OR,
  LEVEL_ANY
} Level;

typedef struct {
  const char *text;
  Level level;
} Expression;

Expression expression_make(Writer *writer, Level level, const char *pattern, ...) PRINTF_LIKE(3);
/* The value's text, in parentheses if it binds less tightly than `level`. */
const char *expression_at(Writer *writer, Instruction *value, Level level);
/* The thing that an address points to. */
Expression expression_of_place(Writer *writer, Instruction *address);

/* literals.c */
Expression expression_of_constant(Writer *writer, const Instruction *constant);
/* operations.c: calls, loops, allocations, checks and faults. */
Expression expression_of_operation(Writer *writer, Instruction *instruction);
/* name(thread, operands..., position), with the parts that its effects call for */
Expression expression_of_helper(Writer *writer, const char *name, Instruction *instruction);
/* natives.c */
Expression expression_of_native(Writer *writer, Instruction *native);
/* The index of a position, or in library code the parameter that holds the caller's. */
const char *expression_of_position(Writer *writer, const Position *position);

#endif

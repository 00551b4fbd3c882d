/* expression.h: what the files that make the text of expressions share. */
#ifndef HYBRIDIZER_EXPRESSION_H
#define HYBRIDIZER_EXPRESSION_H

#include "emit/writer.h"

Expression expression_make(Writer *writer, Level level, const char *pattern, ...) PRINTF_LIKE(3);
/* name(list), for a list that pretty_list_add has made */
Expression expression_call(const char *name, const Text *list);
/* Two operands and their operator, each in the parentheses that it needs already. */
Expression expression_infix(Writer *writer, const char *left, const char *symbol, const char *right, Level level);
/* The value's text, in parentheses if it binds less tightly than `level`. */
const char *expression_at(Writer *writer, Instruction *value, Level level);
/* It has no variable, so each use computes it. */
bool expression_is_spelt_out(const Writer *writer, const Instruction *value);

/* lvalues.c: loads, stores, and the addresses and parts of things. */
Expression expression_of_access(Writer *writer, Instruction *instruction);
Expression expression_of_address(Writer *writer, Instruction *address);
Expression expression_of_extract(Writer *writer, Instruction *extract);

/* literals.c */
Expression expression_of_constant(Writer *writer, const Instruction *constant);
/* Of a signed integer, without its type. */
Expression expression_of_number(Writer *writer, int64_t value);
/* operations.c: calls, loops, allocations, checks and faults. */
Expression expression_of_operation(Writer *writer, Instruction *instruction);
/* name(thread, operands..., position), with the parts that its effects call for */
Expression expression_of_helper(Writer *writer, const char *name, Instruction *instruction);
/* intrinsics.c */
Expression expression_of_intrinsic(Writer *writer, Instruction *native);
/* foreign_calls.c: that, or a foreign call. */
Expression expression_of_native(Writer *writer, Instruction *native);
/* The index of a position, or in library code the parameter that holds the caller's. */
/* Its number in the manifest. */
const char *expression_of_exception(Writer *writer, const Instruction *throw);
const char *expression_of_position(Writer *writer, const Position *position);

#endif

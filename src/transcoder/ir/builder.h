/* builder.h: adds instructions at a place, folding them as it goes. */
#ifndef HYBRIDIZER_BUILDER_H
#define HYBRIDIZER_BUILDER_H

#include "ir/program.h"

#include <hybridizer/fault.h>

typedef struct {
  Function *function;
  Program *program;
  Universe *universe;
  Block *block;
  Instruction *before; /* null for the end of the block */
  const Position *position;
} Builder;

Builder builder_at_end(Block *block);
Builder builder_before(Instruction *instruction);

/* An instruction that is not placed yet; operands may be null. */
Instruction *build_draft(Builder *builder, Opcode op, Type *type, Instruction *first, Instruction *second);
void build_add_operand(Builder *builder, Instruction *draft, Instruction *operand);
/* Returns the draft, or what it folds to. */
Instruction *build_finish(Builder *builder, Instruction *draft);
Instruction *build(Builder *builder, Opcode op, Type *type, Instruction *first, Instruction *second);

Instruction *build_constant(Builder *builder, Type *type, int64_t bits);
Instruction *build_int32(Builder *builder, int64_t value);
Instruction *build_type_constant(Builder *builder, Type *type);
Instruction *build_string(Builder *builder, const char *text);
Instruction *build_slot(Builder *builder, Type *type, const char *name);
Instruction *build_compare(Builder *builder, Opcode op, Instruction *first, Instruction *second);
Instruction *build_is_null(Builder *builder, Instruction *value);
Instruction *build_select(Builder *builder, Instruction *condition, Instruction *if_true, Instruction *if_false);
/* As a cast in C#: by the source's signedness. */
Instruction *build_convert(Builder *builder, Instruction *value, Type *type);
/* As IL does when a value is stored or passed. */
Instruction *build_coerce(Builder *builder, Instruction *value, Type *type);
Instruction *build_field(Builder *builder, Instruction *base, Field *field);
Instruction *build_load(Builder *builder, Instruction *address);
Instruction *build_store(Builder *builder, Instruction *address, Instruction *value);
/* The address of a copy. */
Instruction *build_spill(Builder *builder, Instruction *value);
Instruction *build_box(Builder *builder, Instruction *value);
/* For an array or delegate that is not null, and is of exactly this type. */
Instruction *build_reference_box(Builder *builder, Instruction *value, Type *type);
Instruction *build_call(Builder *builder, Function *callee, Instruction **arguments);
/* The list of operands ends at its first null. A null `type` is void. */
Instruction *build_intrinsic(Builder *builder, IntrinsicId id, Type *type, Instruction *const *operands);
#define OPERANDS(...) ((Instruction *[]){__VA_ARGS__, NULL})
/* Drafts, without operands. Of `known`, only the effects, the properties and the atomic operator count. */
Instruction *build_intrinsic_draft(Builder *builder, IntrinsicId id, Type *type);
Instruction *build_foreign_draft(Builder *builder, const char *text, Type *owner, Intrinsic known, Type *type);
Instruction *build_unsupported(Builder *builder, Type *type, DiagnosticCode code, const char *pattern, ...)
    PRINTF_LIKE(4);

/* These do nothing when checks are off. */
void build_guard(Builder *builder, Opcode op, Instruction *first, Instruction *second);
void build_check(Builder *builder, HybFaultKind kind, Instruction *condition, Instruction *first, Instruction *second);

void build_jump(Builder *builder, Block *target);
void build_branch(Builder *builder, Instruction *condition, Block *if_true, Block *if_false);
/* Ignores the value in a function that returns nothing. */
void build_return(Builder *builder, Instruction *value);
/* A NotSupportedException that no handler of the kernel gets. */
void build_refusal(Builder *builder, const char *message);

#endif

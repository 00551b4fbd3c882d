#include "ir/intrinsics.h"

#include "ir/ir.h"
#include "system/strings.h"
#include "types/types.h"

#include <assert.h>

/* Effects that several rows share. */
enum {
  UPDATES = EFFECT_READS | EFFECT_WRITES,
  ON_THREAD = EFFECT_THREAD | EFFECT_ORDERED, /* uses state of the thread that changes */
  CONVERGES = EFFECT_INDEX | EFFECT_BARRIER,
  WAITS = CONVERGES | EFFECT_FAULTS,
  IN_ENTRIES = ON_THREAD | EFFECT_HEAP | EFFECT_FAULTS, /* uses the launch's trie: see hybridizer/locks.h */
};
enum { SYNCHRONISES = PROPERTY_OF_THREAD | PROPERTY_MAY_SYNCHRONISE };

#define ROW(id, result, operands, row_effects, ...)                                                                    \
  [INTRINSIC_##id] = {.name = #id, .effects = row_effects, .spelling = __VA_ARGS__},
const Intrinsic intrinsics[INTRINSIC_COUNT] = {
#include "ir/intrinsics.def"
};
#undef ROW

/* What a result or an operand may be. T is any one type, the same throughout an instruction. */
typedef enum {
  NOTHING, /* a void result, or the end of the operands */
  ANY,
  REST, /* any number of further operands */
  BOOL,
  INT32,
  INT64,
  INTEGER,
  CONSTANT, /* an integer constant, such as a template argument needs */
  ADDRESS,
  ARRAY,
  MASK,
  VECTOR, /* or a mask */
  T,
  INTEGER_T,
  FLOAT_T,
  ADDRESS_OF_T,
  VECTOR_T, /* a T in each lane */
  MIXED_T,  /* that, or one T for all lanes */
} OperandRule;

enum { MOST_OPERANDS = 8 };

typedef struct {
  OperandRule result, operands[MOST_OPERANDS + 1];
} IntrinsicSignature;

#define LISTED(...) __VA_ARGS__
#define ROW(id, result, operands, ...) [INTRINSIC_##id] = {result, {LISTED operands}},
static const IntrinsicSignature signatures[INTRINSIC_COUNT] = {
#include "ir/intrinsics.def"
};
#undef ROW

IntrinsicId intrinsic_named(const char *name) {
  for (int id = 0; id < INTRINSIC_COUNT; id++)
    if (intrinsics[id].name && system_compare_ignoring_case(intrinsics[id].name, name) == 0) return (IntrinsicId)id;
  return INTRINSIC_NONE;
}

static IntrinsicId find_form(Opcode operation, int properties, bool is_for_gangs) {
  IntrinsicId found = INTRINSIC_NONE;
  for (int id = 0; id < INTRINSIC_COUNT && found == INTRINSIC_NONE; id++) {
    const Intrinsic *row = &intrinsics[id];
    if (row->operation == operation && row->properties == properties && row->is_for_gangs == is_for_gangs)
      found = (IntrinsicId)id;
  }
  assert(found != INTRINSIC_NONE);
  return found;
}

IntrinsicId intrinsic_form_of(Opcode operation, IntrinsicProperty property) {
  return find_form(operation, (int)property, false);
}

IntrinsicId intrinsic_gang_form_of(Opcode operation) {
  return find_form(operation, 0, true);
}

/* The first use of T decides what it is. */
static bool is_t(Type **t, Type *type) {
  if (!*t) *t = type;
  return type_same_storage(*t, type);
}

static bool obeys(const Instruction *value, Type *type, OperandRule rule, Type **t) {
  switch (rule) {
  case NOTHING: return type->kind == TYPE_VOID;
  case BOOL: return type->kind == TYPE_BOOL;
  case INT32: return type->kind == TYPE_INT32;
  case INT64: return type->kind == TYPE_INT64;
  case INTEGER: return type_is_integer(type);
  case CONSTANT: return type_is_integer(type) && value->op == OP_CONSTANT;
  case ADDRESS: return type_is_address(type);
  case ARRAY: return type->kind == TYPE_ARRAY;
  case MASK: return type_is_mask(type);
  case VECTOR: return type->kind == TYPE_VARYING;
  case T: return is_t(t, type);
  case INTEGER_T: return type_is_integer(type) && is_t(t, type);
  case FLOAT_T: return type_is_float(type) && is_t(t, type);
  case ADDRESS_OF_T: return type_is_address(type) && is_t(t, type->element);
  case VECTOR_T: return type->kind == TYPE_VARYING && is_t(t, type->element);
  case MIXED_T: return is_t(t, type_of_lane(type));
  default: return true;
  }
}

bool intrinsic_types_agree(const Instruction *native) {
  if (instruction_has(native, PROPERTY_FOREIGN | PROPERTY_PROCESSOR)) return true;
  const IntrinsicSignature *signature = &signatures[native->intrinsic - intrinsics];
  bool is_widened = instruction_takes_gang_spelling(native);
  int count = native->operands.count;
  if (is_widened && instruction_has(native, PROPERTY_MASKED) && !type_is_mask(OPERAND(native, --count)->type))
    return false;
  Type *t = NULL;
  if (!obeys(native, is_widened ? native->type->element : native->type, signature->result, &t)) return false;
  for (int i = 0;; i++) {
    OperandRule rule = signature->operands[i];
    if (rule == REST) return true;
    if (rule == NOTHING || i == count) return rule == NOTHING && i == count;
    const Instruction *operand = OPERAND(native, i);
    if (is_widened && operand->type->kind != TYPE_VARYING) return false;
    if (!obeys(operand, is_widened ? operand->type->element : operand->type, rule, &t)) return false;
  }
}

#include "analysis/usage.h"

#include "types/layout.h"
#include "types/types.h"

static int usage_as_argument(const Instruction *call, const Instruction *value) {
  const Function *callee = call->callee;
  if (function_is_type_query(callee)) return USAGE_COMPARED;
  if (callee->state != FUNCTION_READY) return USAGE_ESCAPES;
  int usage = USAGE_PASSED, first = instruction_first_argument(call);
  for (int i = first; i < call->operands.count; i++)
    if (OPERAND(call, i) == value) usage |= callee->parameters.items[i - first]->usage;
  return usage;
}

static bool is_widened(Type *from, Type *to) {
  if (!type_is_address(from) || !type_is_address(to)) return false;
  return to->element->kind == TYPE_VOID || type_layout(to->element)->size > type_layout(from->element)->size;
}

static int usage_by(const Instruction *user, const Instruction *value) {
  switch (user->op) {
  case OP_CHECK_NULL: return USAGE_READ;
  case OP_LOAD: return USAGE_READ;
  case OP_STORE: return OPERAND(user, 1) == value ? USAGE_ESCAPES : USAGE_WRITTEN;
  case OP_CONVERT:
    if (type_is_scalar(user->type)) return USAGE_ESCAPES;
    return usage_of(user) | (is_widened(value->type, user->type) ? USAGE_STEPS : 0);
  case OP_FIELD:
  case OP_ELEMENT: return usage_of(user);
  case OP_ADVANCE: return usage_of(user) | USAGE_STEPS;
  case OP_LENGTH:
  case OP_DIMENSION:
  case OP_TYPE_ID:
  case OP_CHECK_INDEX:
  case OP_CHECK: return USAGE_COMPARED;
  case OP_CALL:
  case OP_PARALLEL_FOR: return usage_as_argument(user, value);
  case OP_NATIVE:
    /* The kernel library's functions keep no pointer; a user's might. */
    if (instruction_is_foreign(user) || type_layout(user->type)->has_pointers) return USAGE_ESCAPES;
    return USAGE_PASSED | USAGE_READ | (instruction_effects(user) & EFFECT_WRITES ? USAGE_WRITTEN : 0) |
           (instruction_is_interlocked(user) ? 0 : USAGE_STEPS);
  default: return instruction_is_comparison(user) ? USAGE_COMPARED : USAGE_ESCAPES;
  }
}

int usage_of(const Instruction *value) {
  if (!type_layout(value->type)->has_pointers) return 0;
  int usage = 0;
  FOR_EACH (user, value->users) usage |= usage_by(user, value);
  return usage;
}

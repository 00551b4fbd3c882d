#include "tuning/warp_sums.h"

#include "loops/affine.h"
#include "tuning/remarks.h"

static bool has_common_counter(const Monomial *monomial) {
  Recurrence counter;
  for (int i = 0; i < monomial->degree; i++)
    if (recurrence_of(monomial->factors[i], &counter) && counter.start && counter.start->op == OP_CONSTANT) return true;
  return false;
}

static bool is_likely_common(Instruction *address) {
  if (address_is_private(address)) return false;
  while (address->op == OP_CONVERT || (address->op == OP_FIELD && address->field->owner->kind != TYPE_CLASS))
    address = OPERAND(address, 0);
  if (address->op != OP_ELEMENT && address->op != OP_ADVANCE)
    return address->op == OP_FIELD || address->op == OP_STATIC;
  Affine subscript = affine_of(OPERAND(address, 1));
  FOR_EACH (monomial, subscript)
    if (monomial.degree && !has_common_counter(&monomial)) return false;
  return true;
}

static void visit(Nest *nest, Function *function, Map *seen, StringList *names) {
  if (!map_add_pair(nest->arena, seen, function, NULL)) return;
  FOR_EACH_IN_FUNCTION (atomic, function) {
    if (instruction_is_call(atomic)) visit(nest, atomic->callee, seen, names);
    if (instruction_atomic_operator(atomic) != ATOMIC_ADD || atomic->users.count || atomic->flags & FLAG_UNALIGNED ||
        !is_likely_common(OPERAND(atomic, 0)))
      continue;
    if (!instruction_is_interlocked(atomic)) atomic->flags |= FLAG_RELAXED;
    instruction_make_intrinsic(atomic, INTRINSIC_ADD_FOR_WARP);
    LIST_PUSH(nest->arena, *names, nest_name(nest, OPERAND(atomic, 0)));
  }
}

void warp_sums_form(Nest *nest, Function *body) {
  if (!nest->entry->function->program->target.is_gpu || nest->entry->mode == HYB_MODE_BLOCKS) return;
  StringList names = {0};
  visit(nest, body, &(Map){0}, &names);
  remark_names(nest, "each warp makes one atomic addition for", names);
}

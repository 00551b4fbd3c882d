#include "tuning/slices.h"

#include "analysis/size_program.h"
#include "ir/uses.h"
#include "tuning/accesses.h"
#include "types/layout.h"
#include "types/types.h"

void slices_find_bounds(EntryPoint *entry, Instruction *loop) {
  SizeProgram bounds = {.arena = entry->function->arena, .is_exact = true};
  bool is_known = function_always_reaches(entry->function, (InstructionList){&loop, 1, 1}, false);
  for (int i = 0; i < instruction_first_argument(loop); i++)
    is_known = is_known && size_program_add_value(&bounds, NULL, OPERAND(loop, i));
  if (is_known) entry->loop_steps = bounds.steps;
}

static bool is_own_element(const Region *region, const Instruction *element) {
  return element->op == OP_ELEMENT && region_axis(region, OPERAND(element, 1)) == 0;
}

static bool is_field(const Instruction *user) {
  return user->op == OP_FIELD;
}

/* Follows an array from the kernel into the loop. */
static bool is_sliced(const Region *region, const Instruction *array, InstructionList *accesses) {
  FOR_EACH (user, array->users) {
    if (user->op == OP_LENGTH || user->op == OP_CHECK_NULL || user->op == OP_CHECK_INDEX) continue;
    if (is_own_element(region, user) && uses_are_accesses(user, is_field, accesses)) continue;
    if (user != region->call) return false;
    FOR_EACH (parameter, region->function->parameters)
      if (region_resolve(region, parameter) == array && !is_sliced(region, parameter, accesses)) return false;
  }
  return true;
}

void slices_mark_parameters(EntryPoint *entry, Region *region) {
  Instruction *loop = region->call;
  if (!entry->loop_steps.count || loop->integer != 1 || OPERAND(loop, 0)->type->kind != TYPE_INT32 ||
      touches_of(region).is_ordered)
    return;
  FOR_EACH (array, entry->function->parameters) {
    InstructionList accesses = {0}, whole_stores = {0};
    if (array->type->kind != TYPE_ARRAY || array->type->rank != 1 || type_layout(array->type->element)->has_pointers ||
        !is_sliced(region, array, &accesses))
      continue;
    bool reads = false;
    FOR_EACH (access, accesses) {
      reads |= access->op == OP_LOAD;
      if (access->op == OP_STORE && OPERAND(access, 0)->op == OP_ELEMENT)
        LIST_PUSH(region->arena, whole_stores, access);
    }
    bool is_filled = !reads && whole_stores.count && function_always_reaches(region->function, whole_stores, false);
    entry->access[array_index] |= HYB_ACCESS_SLICED | (is_filled ? HYB_ACCESS_FILLED : 0);
  }
}

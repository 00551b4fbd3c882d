#include "tuning/slices.h"

#include "tuning/accesses.h"
#include "types/layout.h"
#include "types/types.h"

enum { MOST_DEPTH = 8 };

static bool add_step(EntryPoint *entry, HybSizeOperation operation, int64_t operand) {
  LIST_PUSH(entry->function->arena, entry->loop_steps, ((HybSizeStep){operation, (int32_t)operand}));
  return operand == (int32_t)operand;
}

static bool add_value(EntryPoint *entry, Instruction *value, int depth) {
  static const HybSizeOperation operations[OPCODE_COUNT] = {[OP_ADD] = HYB_SIZE_ADD,
                                                            [OP_SUBTRACT] = HYB_SIZE_SUBTRACT,
                                                            [OP_MULTIPLY] = HYB_SIZE_MULTIPLY,
                                                            [OP_DIVIDE] = HYB_SIZE_DIVIDE};
  if (depth == MOST_DEPTH || (value->type->kind != TYPE_INT32 && value->type->kind != TYPE_INT64)) return false;
  const Instruction *resident = resident_of(value, "count");
  if (resident) return resident->op == OP_PARAMETER && add_step(entry, HYB_SIZE_COUNT, resident->integer);
  switch (value->op) {
  case OP_CONSTANT: return add_step(entry, HYB_SIZE_CONSTANT, value->integer);
  case OP_PARAMETER: return value->type->kind == TYPE_INT32 && add_step(entry, HYB_SIZE_ARGUMENT, value->integer);
  case OP_CONVERT: return add_value(entry, OPERAND(value, 0), depth + 1);
  case OP_LENGTH: {
    const Instruction *array = instruction_strip_casts(OPERAND(value, 0));
    return array->op == OP_PARAMETER && add_step(entry, HYB_SIZE_ARGUMENT, array->integer);
  }
  default:
    return operations[value->op] && add_value(entry, OPERAND(value, 0), depth + 1) &&
           add_value(entry, OPERAND(value, 1), depth + 1) && add_step(entry, operations[value->op], 0);
  }
}

void slices_find_bounds(EntryPoint *entry, Instruction *loop) {
  bool is_known = function_always_reaches(entry->function, (InstructionList){&loop, 1, 1}, false);
  for (int i = 0; i < instruction_first_argument(loop); i++)
    is_known = is_known && add_value(entry, OPERAND(loop, i), 0);
  if (!is_known) entry->loop_steps.count = 0;
}

static bool is_own_element(const Region *region, const Instruction *element) {
  return element->op == OP_ELEMENT && region_axis(region, OPERAND(element, 1)) == 0;
}

/* Collects the loads and stores; false if the address goes anywhere else. */
static bool collect_accesses(Arena *arena, const Instruction *address, InstructionList *accesses) {
  FOR_EACH (user, address->users) {
    bool is_access = user->op == OP_LOAD || (user->op == OP_STORE && OPERAND(user, 1) != address);
    if (is_access) LIST_PUSH(arena, *accesses, user);
    if (!is_access && (user->op != OP_FIELD || !collect_accesses(arena, user, accesses))) return false;
  }
  return true;
}

/* Follows an array from the kernel into the loop. */
static bool is_sliced(const Region *region, const Instruction *array, InstructionList *accesses) {
  FOR_EACH (user, array->users) {
    if (user->op == OP_LENGTH || user->op == OP_CHECK_NULL || user->op == OP_CHECK_INDEX) continue;
    if (is_own_element(region, user) && collect_accesses(region->arena, user, accesses)) continue;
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

#include "workarounds/atomic_lanes.h"

#include "ir/builder.h"
#include "ir/graph.h"
#include "types/types.h"

#define WRAPPER "hyb::per_lane"

enum { MOST_DEPTH = 8 };

/* Where in doubt, it may. */
static bool may_change_between_rounds(const Instruction *value, bool function_repeats, int depth) {
  if (value->op == OP_PARAMETER) return function_repeats;
  if (!value->block || (!function_repeats && !block_may_repeat(value->block))) return false;
  /* The arrays and objects that fields hold are taken to stay, as a counter's array does. */
  bool reads_number = value->op == OP_LOAD && !type_is_nullable_reference(value->type);
  if (depth == MOST_DEPTH || reads_number || value->op == OP_PHI || value->op == OP_CALL || value->op == OP_NATIVE)
    return true;
  FOR_EACH (operand, value->operands)
    if (may_change_between_rounds(operand, function_repeats, depth + 1)) return true;
  return false;
}

static bool is_atomic(const Instruction *instruction) {
  return instruction->op == OP_NATIVE &&
         (instruction->flags & FLAG_ATOMIC || (instruction->subject && text_starts_with(instruction->text, "atomic")));
}

static bool wrap_operands(Instruction *atomic, bool function_repeats) {
  bool changed = false;
  FOR_EACH (operand, atomic->operands) {
    if (operand->op == OP_NATIVE && text_equal(operand->text, WRAPPER)) break;
    const Type *type = operand->type;
    bool can_wrap = type_is_address(type) ? type->element->kind != TYPE_VOID : type_is_integer(type);
    if (!can_wrap || !may_change_between_rounds(operand, function_repeats, 0)) continue;
    Builder builder = builder_before(atomic);
    OPERAND(atomic, operand_index) = build_native(&builder, WRAPPER, 0, operand->type, operand, NULL);
    changed = true;
    /* With an address of its own, a lane is merged with no other. */
    if (type_is_address(operand->type)) break;
  }
  return changed;
}

void atomic_lanes_separate(Program *program) {
  Map repeated = {0};
  for (int i = program->reached.count - 1; i >= 0; i--) {
    Function *function = program->reached.items[i];
    bool function_repeats = function->is_recursive || map_get_pair(&repeated, function, NULL), changed = false;
    FOR_EACH_IN_FUNCTION (instruction, function) {
      bool repeats = function_repeats || block_may_repeat(instruction->block);
      if (instruction_is_call(instruction) && !(instruction->flags & FLAG_DISTRIBUTED) &&
          (repeats || instruction->op == OP_PARALLEL_FOR))
        map_add_pair(program->arena, &repeated, instruction->callee, NULL);
      if (repeats && is_atomic(instruction)) changed |= wrap_operands(instruction, function_repeats);
    }
    if (changed) function_find_users(function);
  }
}

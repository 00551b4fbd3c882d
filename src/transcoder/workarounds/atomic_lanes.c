#include "workarounds/atomic_lanes.h"

#include "ir/builder.h"
#include "types/types.h"

enum { MOST_DEPTH = 8 };

typedef struct {
  const Repetition *repetition;
  Map changing_fields; /* those that a loop may store to */
} Rounds;

/* A field of a struct also changes with the whole struct, and one of a class through nothing but its address. */
static const Field *field_of_its_own(const Instruction *address) {
  bool is_in_object = address->op == OP_FIELD && address->field->owner->kind == TYPE_CLASS;
  return is_in_object || address->op == OP_STATIC ? address->field : NULL;
}

static void find_changing_fields(Rounds *rounds, const Function *function) {
  FOR_EACH_IN_FUNCTION (user, function) {
    FOR_EACH (address, user->operands) {
      const Field *field = field_of_its_own(address);
      bool is_stored_once =
          user->op == OP_STORE && address_index == 0 && !repetition_includes(rounds->repetition, function, user);
      if (field && user->op != OP_LOAD && !is_stored_once)
        map_add_pair(function->arena, &rounds->changing_fields, field, NULL);
    }
  }
}

static bool loads_lasting_reference(const Rounds *rounds, const Instruction *load) {
  const Field *field = field_of_its_own(OPERAND(load, 0));
  return type_is_nullable_reference(load->type) && field && !map_get_pair(&rounds->changing_fields, field, NULL);
}

/* Where in doubt, it may. */
static bool may_change(const Rounds *rounds, const Function *function, const Instruction *value, int depth) {
  if (!repetition_includes(rounds->repetition, function, value)) return false;
  if (depth == MOST_DEPTH || (value->op == OP_LOAD && !loads_lasting_reference(rounds, value)) ||
      value->op == OP_PARAMETER || value->op == OP_PHI || value->op == OP_CALL || value->op == OP_NATIVE)
    return true;
  FOR_EACH (operand, value->operands)
    if (may_change(rounds, function, operand, depth + 1)) return true;
  return false;
}

static bool is_atomic(const Instruction *instruction) {
  return instruction_is_interlocked(instruction) ||
         (instruction_is_foreign(instruction) && instruction_atomic_operator(instruction) != ATOMIC_NONE);
}

static void wrap_operands(const Rounds *rounds, const Function *function, Instruction *atomic) {
  FOR_EACH (operand, atomic->operands) {
    const Type *type = operand->type;
    bool can_wrap = type_is_address(type) ? type->element->kind != TYPE_VOID : type_is_integer(type);
    if (!can_wrap || !may_change(rounds, function, operand, 0)) continue;
    Builder builder = builder_before(atomic);
    OPERAND(atomic, operand_index) = build_intrinsic(&builder, INTRINSIC_PER_LANE, operand->type, OPERANDS(operand));
    /* With an address of its own, a lane is merged with no other. */
    if (type_is_address(type)) break;
  }
}

void atomic_lanes_separate(Program *program, const Repetition *repetition) {
  Rounds rounds = {.repetition = repetition};
  FOR_EACH (function, program->reached) find_changing_fields(&rounds, function);
  FOR_EACH (function, program->reached) {
    FOR_EACH_IN_FUNCTION (instruction, function)
      if (is_atomic(instruction)) wrap_operands(&rounds, function, instruction);
    function_find_users(function);
  }
}

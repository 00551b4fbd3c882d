#include "analysis/effects.h"

#include "types/layout.h"
#include "types/members.h"

bool instruction_is_private_access(Instruction *instruction) {
  if (instruction->op != OP_LOAD && instruction->op != OP_STORE) return false;
  const Instruction *root = instruction_address_root(OPERAND(instruction, 0));
  return root->op == OP_SLOT || root->op == OP_DATA || root->flags & FLAG_ON_STACK;
}

int effects_of_body(const Function *function) {
  int effects = function->is_recursive ? EFFECT_RECURSION | EFFECT_FAULTS : 0;
  if (function->drops_index) effects |= EFFECT_INDEX;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (!instruction_is_private_access(instruction) && !(instruction->flags & FLAG_ON_STACK))
      effects |= instruction_effects(instruction);
    FOR_EACH (operand, instruction->operands) {
      if (instruction_is_floating(operand)) effects |= instruction_effects(operand);
      if (operand->op == OP_STATIC && type_layout(operand->field->type)->has_pointers)
        effects |= EFFECT_STATIC_POINTERS;
    }
  }
  return effects & (EFFECT_FAULTS | EFFECT_OUTPUT) ? effects | EFFECT_THREAD : effects;
}

/* Whether a callee could leave a pointer behind in what this value points to. */
static bool can_receive_pointers(Type *type) {
  if (type->kind == TYPE_STRUCT) {
    FieldList fields = type_fields(type);
    FOR_EACH (field, fields)
      if (can_receive_pointers(field->type)) return true;
    return false;
  }
  if (type->kind == TYPE_CLASS) return type != type->universe->string;
  return type->kind == TYPE_DELEGATE ||
         (type->element && (type->element->kind == TYPE_VOID || type_layout(type->element)->has_pointers));
}

static bool can_carry_out_pointers(const Function *function) {
  if (type_layout(function->result)->has_pointers) return true;
  if (!(function->effects & EFFECT_WRITES)) return false;
  FOR_EACH (parameter, function->parameters)
    if (can_receive_pointers(parameter->type)) return true;
  return function->effects & EFFECT_STATIC_POINTERS;
}

/* What stackalloc gives ends with its method in any case. */
static bool can_reset_heap(const Function *function) {
  bool has_stack = false, has_objects = false;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (!(instruction_effects(instruction) & EFFECT_HEAP) ||
        (instruction->op == OP_CALL && instruction->callee->resets_heap))
      continue;
    *(instruction->op == OP_STACK_ALLOCATE ? &has_stack : &has_objects) = true;
  }
  return has_objects ? !can_carry_out_pointers(function) : has_stack;
}

void effects_solve(Program *program) {
  FOR_EACH (function, program->reached) function->effects = 0;
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (function, program->reached) {
      int effects = effects_of_body(function);
      changed |= effects != function->effects;
      function->effects = effects;
    }
  }
  FOR_EACH (function, program->reached) function->resets_heap = can_reset_heap(function);
}

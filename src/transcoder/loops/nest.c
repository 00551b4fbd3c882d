#include "loops/nest.h"

#include "ir/graph.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

#include <assert.h>

bool nest_is_for_gpu(const Nest *nest) {
  return nest->function->program->target.is_gpu;
}

bool nest_has_block(const Nest *nest, const Block *block) {
  return block->function == nest->function && (!nest->header || block_is_in_loop(block, nest->header));
}

const Loop *nest_loop(const Nest *nest) {
  assert(nest->header && nest->header->loop == nest->header);
  return loop_of_block(&nest->tree, nest->header);
}

static bool is_own_parameter(const Nest *nest, const Instruction *value) {
  InstructionList parameters = nest->function->parameters;
  return value->op == OP_PARAMETER && value->integer < parameters.count && parameters.items[value->integer] == value;
}

Instruction *nest_resolve(const Nest *nest, Instruction *value) {
  Instruction *argument = value->op == OP_PARAMETER ? map_get_pair(&nest->arguments, value, NULL) : NULL;
  return argument ? argument : value;
}

int nest_axis(const Nest *nest, const Instruction *value) {
  if (!is_own_parameter(nest, value) || map_get_pair(&nest->arguments, value, NULL)) return -1;
  return (int)value->integer - (nest->call->operands.count - instruction_first_argument(nest->call));
}

bool nest_precedes(const Nest *nest, const Instruction *value) {
  if (value->op == OP_PARAMETER) return nest->header || nest_axis(nest, value) < 0;
  return value->block && !nest_has_block(nest, value->block);
}

Instruction *address_field(Instruction *address) {
  while (address->op == OP_FIELD && address->field->owner->kind != TYPE_CLASS) address = OPERAND(address, 0);
  return address->op == OP_FIELD || address->op == OP_STATIC ? address : NULL;
}

bool address_is_private(Instruction *address) {
  const Instruction *root = instruction_address_root(address);
  return root->op == OP_SLOT || root->op == OP_DATA || root->op == OP_STRING || root->op == OP_SHARED_ALLOCATE ||
         root->flags & FLAG_ON_STACK || (root->op == OP_NATIVE && root->field);
}

static void note_write(Nest *nest, Instruction *address) {
  address = instruction_strip_casts(address);
  while (address->op == OP_ADVANCE || (address->op == OP_FIELD && address->field->owner->kind != TYPE_CLASS))
    address = instruction_strip_casts(OPERAND(address, 0));
  if (address->op == OP_FIELD || address->op == OP_STATIC)
    map_add_pair(nest->arena, &nest->written_fields, field_place(address->field), NULL);
  else if (address->op != OP_ELEMENT && address->op != OP_SLOT && !resident_of(address, "data"))
    nest->may_write_any_field = true;
}

void nest_refresh(Nest *nest) {
  function_find_users(nest->function);
  function_find_loops(nest->function);
  nest->tree = loop_tree_of(nest->arena, nest->function, nest->call);
  nest->invariants = nest->written_fields = (Map){0};
  nest->may_write_any_field = nest->entry->mode == HYB_MODE_BLOCKS && nest->call->op == OP_PARALLEL_FOR;
  FOR_EACH_IN_FUNCTION (instruction, nest->function) {
    if (!(instruction_effects(instruction) & EFFECT_WRITES) || instruction->op == OP_BARRIER) continue;
    if (instruction->op == OP_STORE || instruction_is_interlocked(instruction)) {
      note_write(nest, OPERAND(instruction, 0));
      continue;
    }
    nest->may_write_any_field |= instruction->op != OP_NATIVE;
    FOR_EACH (operand, instruction->operands)
      if (type_layout(operand->type)->has_pointers && operand->type->kind != TYPE_ARRAY) note_write(nest, operand);
  }
}

static Source source_of_load(const Nest *nest, Instruction *load) {
  Instruction *field = address_field(OPERAND(load, 0));
  if (!field || load->flags & FLAG_VOLATILE ||
      map_get_pair(&nest->function->program->written_fields, field_place(field->field), NULL))
    return SOURCE_UNKNOWN;
  return field->op == OP_STATIC ? SOURCE_STATIC : nest_source(nest, OPERAND(field, 0));
}

Source nest_source(const Nest *nest, Instruction *value) {
  value = instruction_strip_casts(value);
  switch (value->op) {
  case OP_PARAMETER:
    if (!is_own_parameter(nest, value)) return SOURCE_ARGUMENT;
    return nest_axis(nest, value) < 0 ? nest_source(nest, nest_resolve(nest, value)) : SOURCE_UNKNOWN;
  case OP_LOAD: {
    Source source = source_of_load(nest, value);
    return source == SOURCE_UNKNOWN && is_resident_data(value) ? SOURCE_ARGUMENT : source;
  }
  case OP_EXTRACT:
  case OP_ELEMENT:
  case OP_ADVANCE:
  case OP_DELEGATE_TARGET: return nest_source(nest, OPERAND(value, 0));
  default: return SOURCE_UNKNOWN;
  }
}

bool nest_is_unchanging_load(const Nest *nest, Instruction *load) {
  if (load->op != OP_LOAD || load->flags & FLAG_VOLATILE) return false;
  const Instruction *field = address_field(OPERAND(load, 0));
  if (field && !nest->may_write_any_field && !map_get_pair(&nest->written_fields, field_place(field->field), NULL))
    return true;
  return source_of_load(nest, load) != SOURCE_UNKNOWN;
}

bool instruction_is_downcast(const Instruction *value) {
  if (value->op != OP_CONVERT || value->type->kind != TYPE_CLASS) return false;
  return OPERAND(value, 0)->type->kind != TYPE_CLASS || !type_is_assignable(OPERAND(value, 0)->type, value->type);
}

static bool can_compute_early(const Nest *nest, Instruction *value) {
  switch (value->op) {
  case OP_PARAMETER:
  case OP_SLOT: return false;
  case OP_DIVIDE:
  case OP_REMAINDER: return OPERAND(value, 1)->op == OP_CONSTANT && OPERAND(value, 1)->integer > 0;
  case OP_CONVERT: return !instruction_is_downcast(value);
  case OP_THREAD_VALUE:
    return nest->header || instruction_thread_value(value) == BLOCK_SIZE ||
           instruction_thread_value(value) == GRID_SIZE;
  case OP_LOAD: return nest_is_unchanging_load(nest, value);
  default: return opcode_is(value->op, CLASS_FLOATING | CLASS_COMPUTATION | CLASS_ADDRESS | CLASS_PART | CLASS_OBJECT);
  }
}

bool nest_is_invariant(Nest *nest, Instruction *value) {
  if (nest_precedes(nest, value)) return true;
  void **verdict = map_place_pair(nest->arena, &nest->invariants, value, nest->header);
  if (!*verdict) {
    bool is_invariant = can_compute_early(nest, value);
    FOR_EACH (operand, value->operands) is_invariant = is_invariant && nest_is_invariant(nest, operand);
    *verdict = is_invariant ? (void *)value : (void *)nest;
  }
  return *verdict == value;
}

const char *nest_name(const Nest *nest, Instruction *value) {
  value = instruction_strip_casts(value);
  if (value->variable && value->variable->text) return value->variable->text;
  if (value->op == OP_PARAMETER && resident_of(nest_resolve(nest, value), "data"))
    return nest_name(nest, nest_resolve(nest, value));
  if (value->op == OP_PARAMETER && value->text) return value->text;
  if (resident_of(value, "data")) return nest_name(nest, resident_of(value, "data"));
  if (view_of(value)) return nest_name(nest, view_of(value));
  if (value->field) return source_name(nest->arena, value->field->name);
  return value->operands.count && value->op != OP_PHI ? nest_name(nest, OPERAND(value, 0)) : "value";
}

Instruction *nest_pass(Nest *nest, Instruction *argument, const char *name) {
  Instruction *parameter = function_add_parameter(nest->function, argument->type, name);
  *map_place_pair(nest->arena, &nest->arguments, parameter, NULL) = argument;
  return parameter;
}

void nest_set_axes(Nest *nest, InstructionList bounds, InstructionList indices) {
  assert(bounds.count == 2 * indices.count && !nest->call->block);
  InstructionList parameters = {0};
  nest->call->integer = indices.count;
  nest->call->operands = bounds;
  FOR_EACH (parameter, nest->function->parameters) {
    if (nest_resolve(nest, parameter) == parameter) continue;
    LIST_PUSH(nest->arena, parameters, parameter);
    LIST_PUSH(nest->arena, nest->call->operands, nest_resolve(nest, parameter));
  }
  FOR_EACH (index, indices) LIST_PUSH(nest->arena, parameters, index);
  FOR_EACH (parameter, parameters) parameter->integer = parameter_index;
  nest->function->parameters = parameters;
}

Instruction *nest_row_width(const Nest *nest, Instruction *table) {
  FOR_EACH (parameter, nest->function->parameters) {
    const Instruction *argument = nest_resolve(nest, parameter);
    if (instruction_is_intrinsic(argument, INTRINSIC_ROW_WIDTH) && OPERAND(argument, 0) == nest_resolve(nest, table))
      return parameter;
  }
  return NULL;
}

#include "tuning/region.h"

#include "analysis/field_runs.h"
#include "ir/graph.h"
#include "types/hierarchy.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"

bool region_has_block(const Region *region, const Block *block) {
  return block->function == region->function && (!region->header || block_is_in_loop(block, region->header));
}

static bool is_own_parameter(const Region *region, const Instruction *value) {
  InstructionList parameters = region->function->parameters;
  return value->op == OP_PARAMETER && value->integer < parameters.count && parameters.items[value->integer] == value;
}

Instruction *region_resolve(const Region *region, Instruction *value) {
  Instruction *argument = value->op == OP_PARAMETER ? map_get_pair(&region->arguments, value, NULL) : NULL;
  return argument ? argument : value;
}

int region_axis(const Region *region, const Instruction *value) {
  if (!is_own_parameter(region, value) || map_get_pair(&region->arguments, value, NULL)) return -1;
  return (int)value->integer - (region->call->operands.count - instruction_first_argument(region->call));
}

bool region_precedes(const Region *region, const Instruction *value) {
  if (value->op == OP_PARAMETER) return region->header || region_axis(region, value) < 0;
  return value->block && !region_has_block(region, value->block);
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

static void note_write(Region *region, Instruction *address) {
  address = instruction_strip_casts(address);
  while (address->op == OP_ADVANCE || (address->op == OP_FIELD && address->field->owner->kind != TYPE_CLASS))
    address = instruction_strip_casts(OPERAND(address, 0));
  if (address->op == OP_FIELD || address->op == OP_STATIC)
    map_add_pair(region->arena, &region->written_fields, field_place(address->field), NULL);
  else if (address->op != OP_ELEMENT && address->op != OP_SLOT && !resident_of(address, "data"))
    region->may_write_any_field = true;
}

void region_refresh(Region *region) {
  function_find_users(region->function);
  function_find_loops(region->function);
  region->invariants = region->written_fields = (Map){0};
  region->may_write_any_field = region->entry->mode == HYB_MODE_BLOCKS && region->call->op == OP_PARALLEL_FOR;
  FOR_EACH_IN_FUNCTION (instruction, region->function) {
    if (!(instruction_effects(instruction) & EFFECT_WRITES) || instruction->op == OP_BARRIER) continue;
    if (instruction->op == OP_STORE || instruction_is_interlocked(instruction)) {
      note_write(region, OPERAND(instruction, 0));
      continue;
    }
    region->may_write_any_field |= instruction->op != OP_NATIVE;
    FOR_EACH (operand, instruction->operands)
      if (type_layout(operand->type)->has_pointers && operand->type->kind != TYPE_ARRAY) note_write(region, operand);
  }
}

static Source source_of_load(const Region *region, Instruction *load) {
  Instruction *field = address_field(OPERAND(load, 0));
  if (!field || load->flags & FLAG_VOLATILE ||
      map_get_pair(&region->function->program->written_fields, field_place(field->field), NULL))
    return SOURCE_UNKNOWN;
  return field->op == OP_STATIC ? SOURCE_STATIC : region_source(region, OPERAND(field, 0));
}

Source region_source(const Region *region, Instruction *value) {
  value = instruction_strip_casts(value);
  switch (value->op) {
  case OP_PARAMETER:
    if (!is_own_parameter(region, value)) return SOURCE_ARGUMENT;
    return region_axis(region, value) < 0 ? region_source(region, region_resolve(region, value)) : SOURCE_UNKNOWN;
  case OP_LOAD: return source_of_load(region, value);
  case OP_EXTRACT:
  case OP_ELEMENT:
  case OP_ADVANCE:
  case OP_DELEGATE_TARGET: return region_source(region, OPERAND(value, 0));
  default: return SOURCE_UNKNOWN;
  }
}

bool region_is_steady_load(const Region *region, Instruction *load) {
  if (load->op != OP_LOAD || load->flags & FLAG_VOLATILE) return false;
  const Instruction *field = address_field(OPERAND(load, 0));
  if (field && !region->may_write_any_field && !map_get_pair(&region->written_fields, field_place(field->field), NULL))
    return true;
  return source_of_load(region, load) != SOURCE_UNKNOWN;
}

bool instruction_is_downcast(const Instruction *value) {
  if (value->op != OP_CONVERT || value->type->kind != TYPE_CLASS) return false;
  return OPERAND(value, 0)->type->kind != TYPE_CLASS || !type_is_assignable(OPERAND(value, 0)->type, value->type);
}

static bool can_compute_early(const Region *region, Instruction *value) {
  switch (value->op) {
  case OP_SLOT: return false;
  case OP_DIVIDE:
  case OP_REMAINDER: return OPERAND(value, 1)->op == OP_CONSTANT && OPERAND(value, 1)->integer > 0;
  case OP_CONVERT: return !instruction_is_downcast(value);
  case OP_THREAD_VALUE: return region->header || value->integer / 3 >= BLOCK_SIZE;
  case OP_LOAD: return region_is_steady_load(region, value);
  default: return value->op != OP_PARAMETER && value->op != OP_PHI && value->op <= OP_DELEGATE_METHOD;
  }
}

bool region_is_invariant(Region *region, Instruction *value) {
  if (region_precedes(region, value)) return true;
  void **verdict = map_place_pair(region->arena, &region->invariants, value, region->header);
  if (!*verdict) {
    bool is_invariant = can_compute_early(region, value);
    FOR_EACH (operand, value->operands) is_invariant = is_invariant && region_is_invariant(region, operand);
    *verdict = is_invariant ? (void *)value : (void *)region;
  }
  return *verdict == value;
}

const char *region_name(const Region *region, Instruction *value) {
  value = instruction_strip_casts(value);
  if (value->variable && value->variable->text) return value->variable->text;
  if (value->op == OP_PARAMETER && resident_of(region_resolve(region, value), "data"))
    return region_name(region, region_resolve(region, value));
  if (value->op == OP_PARAMETER && value->text) return value->text;
  if (resident_of(value, "data")) return region_name(region, resident_of(value, "data"));
  if (value->field) return source_name(region->arena, value->field->name);
  return value->operands.count && value->op != OP_PHI ? region_name(region, OPERAND(value, 0)) : "value";
}

Instruction *region_pass(Region *region, Instruction *argument, const char *name) {
  Instruction *parameter = function_add_parameter(region->function, argument->type, name);
  *map_place_pair(region->arena, &region->arguments, parameter, NULL) = argument;
  return parameter;
}

bool block_faults(const Block *block) {
  return block->last->op == OP_THROW || block->last->op == OP_UNREACHABLE;
}

#include "world/class_flow.h"

#include "ir/exceptions.h"
#include "types/hierarchy.h"
#include "types/members.h"
#include "types/types.h"

#include <string.h>

enum { MOST_MEMBERS = 64 };

static bool has_class(const Type *type) {
  return type->kind == TYPE_CLASS || type->kind == TYPE_DELEGATE;
}

static bool has_elements(const Type *type) {
  return type->kind == TYPE_ARRAY || type_is_address(type);
}

static bool may_fit(FlowMember member, Type *type) {
  if (type_passes_test(member.type, type)) return true;
  /* The kernel library passes some of its objects off as others. */
  if (member.type->assembly == type->universe->kernel_library && type->assembly->is_library) return true;
  if (member.is_exact || type_is_final(member.type)) return false;
  return type->kind == TYPE_DELEGATE || type_is_interface(member.type) || type_is_interface(type);
}

static void add_member(ClassFlow *flow, FlowSet *set, FlowMember member) {
  if (set->is_full) return;
  bool fills = !member.is_exact && type_is_assignable(set->type, member.type);
  FOR_EACH (known, set->members)
    if (known.type == member.type && known.target == member.target && known.is_exact == member.is_exact) return;
  if (!fills && !may_fit(member, set->type)) return;
  set->is_full = fills || set->members.count == MOST_MEMBERS;
  if (set->passed_on == set->members.count) LIST_PUSH(flow->arena, flow->queue, set);
  LIST_PUSH(flow->arena, set->members, set->is_full ? (FlowMember){.type = set->type} : member);
}

static void fill(ClassFlow *flow, FlowSet *set) {
  if (set) add_member(flow, set, (FlowMember){.type = set->type});
}

/* The key is a value, a field, a function for its result, or a type for its elements. */
static FlowSet *set_for(ClassFlow *flow, const void *key, Type *type) {
  if (!has_class(type)) return NULL;
  bool is_sealed = type->kind == TYPE_CLASS && type_is_final(type);
  FlowSet **set = (FlowSet **)map_place_pair(flow->arena, &flow->sets, is_sealed ? type : key, NULL);
  if (*set) return *set;
  *set = NEW(flow->arena, FlowSet);
  (*set)->type = type;
  if (is_sealed) fill(flow, *set);
  return *set;
}

FlowSet *class_flow_of(ClassFlow *flow, Instruction *value) {
  FlowSet *set = set_for(flow, value, value->type);
  if (set && (value->op == OP_NEW_OBJECT || value->op == OP_SINGLETON || value->op == OP_MAKE_DELEGATE))
    add_member(flow, set, (FlowMember){value->type, value->callee, true});
  return set;
}

static FlowSet *elements_of(ClassFlow *flow, Type *element) {
  return set_for(flow, element, element);
}

static FlowSet *set_of_field(ClassFlow *flow, Field *field) {
  return set_for(flow, field, field->type);
}

static void include(ClassFlow *flow, FlowSet *subset, FlowSet *superset) {
  if (!subset || !superset || superset->is_full) return;
  if (!subset->is_full) LIST_PUSH(flow->arena, subset->supersets, superset);
  FOR_EACH (member, subset->members) add_member(flow, superset, member);
}

static void equate(ClassFlow *flow, FlowSet *first, FlowSet *second) {
  include(flow, first, second);
  include(flow, second, first);
}

void class_flow_solve(ClassFlow *flow) {
  while (flow->queue.count) {
    FlowSet *set = flow->queue.items[--flow->queue.count];
    while (set->passed_on < set->members.count) {
      FlowMember member = set->members.items[set->passed_on];
      FOR_EACH (superset, set->supersets) add_member(flow, superset, member);
      set->passed_on++;
    }
  }
}

void class_flow_add_unknown_value(ClassFlow *flow, Instruction *value) {
  fill(flow, class_flow_of(flow, value));
}

void class_flow_add_unknown_field(ClassFlow *flow, Field *field) {
  fill(flow, set_of_field(flow, field));
  class_flow_add_unknown_parts(flow, field->type);
}

void class_flow_add_unknown_parts(ClassFlow *flow, Type *type) {
  if ((!has_elements(type) && type->kind != TYPE_STRUCT) ||
      !map_add_pair(flow->arena, &flow->unknown_types, type, NULL))
    return;
  if (type->kind == TYPE_STRUCT) {
    FieldList fields = type_fields(type);
    FOR_EACH (field, fields) class_flow_add_unknown_field(flow, field);
    return;
  }
  fill(flow, elements_of(flow, type->element));
  class_flow_add_unknown_parts(flow, type->element);
}

/* As the inline array that holds a call's `params`, or a struct that stands in for one. */
static bool is_row_of(Type *row, const Type *element) {
  FieldList fields = row->kind == TYPE_STRUCT && has_class(element) ? type_fields(row) : (FieldList){0};
  FOR_EACH (field, fields)
    if (field->type != element) return false;
  return fields.count > 0;
}

/* A value of one type is taken for one of another, as a Circle[] is for a Shape[]. */
static void reinterpret(ClassFlow *flow, Type *from, Type *to) {
  if (from == to) return;
  bool are_alike = has_elements(from) && has_elements(to) && from->element->kind == to->element->kind;
  if (are_alike && from->element == to->element) return;
  if (are_alike && has_class(from->element)) {
    equate(flow, elements_of(flow, from->element), elements_of(flow, to->element));
  } else if (are_alike && has_elements(from->element)) {
    reinterpret(flow, from->element, to->element);
  } else if (type_is_address(from) && type_is_address(to) && is_row_of(from->element, to->element)) {
    FieldList fields = type_fields(from->element);
    FOR_EACH (field, fields) equate(flow, set_of_field(flow, field), elements_of(flow, to->element));
  } else {
    class_flow_add_unknown_parts(flow, from);
    class_flow_add_unknown_parts(flow, to);
  }
}

/* The value goes to a place of this type, whose set is null unless that is a class or a delegate. */
static void assign(ClassFlow *flow, Instruction *value, Type *type, FlowSet *set) {
  if (instruction_is_zero(value)) return;
  reinterpret(flow, value->type, type);
  if (value->type->kind != type->kind) fill(flow, set);
  if (set && !set->is_full) include(flow, class_flow_of(flow, value), set);
}

static bool names_variable(const Instruction *address) {
  return address->op == OP_FIELD || address->op == OP_STATIC || address->op == OP_SLOT;
}

static FlowSet *set_at(ClassFlow *flow, const Instruction *address) {
  Type *type = address->type->element;
  if (!names_variable(address)) return elements_of(flow, type);
  return set_for(flow, address->field ? (const void *)address->field : address, type);
}

/* From then on any `ref` of its type may lead to the variable, and step to the fields beside it. */
static void expose(ClassFlow *flow, const Instruction *address) {
  Type *type = address->type->element;
  if (!has_class(type)) return;
  equate(flow, set_at(flow, address), elements_of(flow, type));
  FieldList neighbours = address->op == OP_FIELD ? type_fields(address->field->owner) : (FieldList){0};
  FOR_EACH (field, neighbours)
    if (field->type == type) equate(flow, set_of_field(flow, field), elements_of(flow, type));
}

static void add_call(ClassFlow *flow, Instruction *call) {
  Function *callee = call->callee;
  int first = instruction_first_argument(call);
  FOR_EACH (parameter, callee->parameters) {
    FlowSet *set = class_flow_of(flow, parameter);
    if (first + parameter_index < call->operands.count)
      assign(flow, OPERAND(call, first + parameter_index), parameter->type, set);
    else
      fill(flow, set);
  }
  include(flow, set_for(flow, callee, callee->result), class_flow_of(flow, call));
}

/* The kernel library reads the box of one array or delegate as that of another. */
static bool is_in_shared_box(const Field *field) {
  return field->owner->assembly == field->owner->universe->kernel_library && strstr(field->owner->name, "Box");
}

static void add_unknown_operation(ClassFlow *flow, Instruction *instruction) {
  class_flow_add_unknown_value(flow, instruction);
  if (instruction->op != OP_NATIVE || !(instruction_effects(instruction) & EFFECT_WRITES)) return;
  FOR_EACH (operand, instruction->operands) class_flow_add_unknown_parts(flow, operand->type);
}

void class_flow_add(ClassFlow *flow, Instruction *instruction) {
  Opcode op = instruction->op;
  FOR_EACH (operand, instruction->operands)
    if (names_variable(operand) && (operand_index || (op != OP_LOAD && op != OP_STORE))) expose(flow, operand);
  Function *function = instruction->block->function;
  FlowSet *result = class_flow_of(flow, instruction);
  switch (op) {
  case OP_PHI:
  case OP_CONVERT:
  case OP_SELECT:
    for (int i = op == OP_SELECT; i < instruction->operands.count; i++)
      assign(flow, OPERAND(instruction, i), instruction->type, result);
    break;
  case OP_LOAD: include(flow, set_at(flow, OPERAND(instruction, 0)), result); break;
  case OP_STORE:
    assign(flow, OPERAND(instruction, 1), OPERAND(instruction, 0)->type->element,
           set_at(flow, OPERAND(instruction, 0)));
    break;
  case OP_EXTRACT: include(flow, set_of_field(flow, instruction->field), result); break;
  case OP_FIELD:
    if (is_in_shared_box(instruction->field)) class_flow_add_unknown_field(flow, instruction->field);
    break;
  case OP_RETURN:
    FOR_EACH (value, instruction->operands)
      assign(flow, value, function->result, set_for(flow, function, function->result));
    break;
  case OP_THROW: /* under a handler it becomes a store */
    if (throw_takes_object(instruction)) {
      Field *payload = type_find_field(thrown_type(function->program->universe), "payload");
      assign(flow, OPERAND(instruction, 0), payload->type, set_of_field(flow, payload));
    }
    break;
  case OP_NEW_OBJECT:
  case OP_MAKE_DELEGATE: break;
  default:
    if (instruction_is_call(instruction))
      add_call(flow, instruction);
    else
      add_unknown_operation(flow, instruction);
  }
}

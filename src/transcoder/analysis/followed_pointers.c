/* A backward slice from each address that is used, through calls and through memory. Memory is told apart by field,
 * static and local; any other place is known only by the type of its value. */
#include "analysis/followed_pointers.h"

#include "analysis/call_graph.h"
#include "types/types.h"

typedef struct {
  Arena *arena;
  EntryPoint *entry;
  Map followed; /* to the position of a use: from a value, a field, a type, a slot for its contents, or a function for
                   its result */
  LIST(Field *) fields;
  TypeList types;
  bool changed;
} Slice;

bool write_is_followed_pointer(const HostWrite *write) {
  return write->root[0] == '*';
}

static bool can_be_address(const Type *type) {
  return type_is_address(type) || (type_is_integer(type) && type_scalar_size(type) == 8);
}

static const Position *use_of(const Slice *slice, const void *item) {
  return map_get_pair(&slice->followed, item, NULL);
}

/* Does nothing without a use. True if the item is new. */
static bool follow(Slice *slice, const void *item, const Position *use) {
  if (!use || use_of(slice, item)) return false;
  *map_place_pair(slice->arena, &slice->followed, item, NULL) = (void *)use;
  return slice->changed = true;
}

static void follow_value(Slice *slice, const Instruction *value, const Position *use) {
  if (can_be_address(value->type) && (value->block || value->op == OP_PARAMETER)) follow(slice, value, use);
}

static void follow_field(Slice *slice, Field *field, const Position *use) {
  if (follow(slice, field, use)) LIST_PUSH(slice->arena, slice->fields, field);
}

static bool is_pointer(const Instruction *value) {
  return type_is_address(value->type) || (value->op == OP_CONVERT && type_is_address(OPERAND(value, 0)->type));
}

static bool has_field(const Instruction *address) {
  return address->op == OP_FIELD || address->op == OP_STATIC;
}

/* The value at this address is used as an address. */
static void follow_contents(Slice *slice, Instruction *address, Type *type, const Position *use) {
  address = instruction_strip_casts(address);
  if (has_field(address))
    follow_field(slice, address->field, use);
  else if (address->op == OP_SLOT)
    follow(slice, address, use);
  else if (follow(slice, type, use))
    LIST_PUSH(slice->arena, slice->types, type);
}

static const Position *use_of_contents(const Slice *slice, Instruction *address, const Type *type) {
  address = instruction_strip_casts(address);
  if (has_field(address)) return use_of(slice, address->field);
  return use_of(slice, address->op == OP_SLOT ? (const void *)address : type);
}

static void visit_call(Slice *slice, const Instruction *call) {
  int first = instruction_first_argument(call);
  for (int i = first; i < call->operands.count; i++) {
    Instruction *argument = OPERAND(call, i);
    follow_value(slice, argument, use_of(slice, call->callee->parameters.items[i - first]));
    /* The callee knows what a ref leads to only by its type. */
    if (argument->type->kind == TYPE_REFERENCE)
      follow_contents(slice, argument, argument->type->element, use_of(slice, argument->type->element));
  }
  follow(slice, call->callee, use_of(slice, call));
}

static void visit(Slice *slice, Instruction *instruction) {
  const Function *function = instruction->block->function;
  const Position *here = instruction->position ? instruction->position : slice->entry->function->position;
  const Position *use = use_of(slice, instruction);
  switch (instruction->op) {
  case OP_LOAD:
    follow_value(slice, OPERAND(instruction, 0), here);
    follow_contents(slice, OPERAND(instruction, 0), instruction->type, use);
    break;
  case OP_STORE:
    follow_value(slice, OPERAND(instruction, 0), here);
    follow_value(slice, OPERAND(instruction, 1),
                 use_of_contents(slice, OPERAND(instruction, 0), OPERAND(instruction, 1)->type));
    break;
  case OP_NATIVE:
    FOR_EACH (operand, instruction->operands)
      if (type_is_address(operand->type) && instruction_effects(instruction) & (EFFECT_READS | EFFECT_WRITES))
        follow_value(slice, operand, here);
    break;
  case OP_EXTRACT: follow_field(slice, instruction->field, use); break;
  case OP_CALL:
  case OP_PARALLEL_FOR: visit_call(slice, instruction); break;
  case OP_RETURN:
    FOR_EACH (operand, instruction->operands) follow_value(slice, operand, use_of(slice, function));
    break;
  case OP_FIELD:
  case OP_ADVANCE: follow_value(slice, OPERAND(instruction, 0), use); break;
  case OP_SUBTRACT:
    /* The difference of two pointers leads to neither. */
    if (!is_pointer(OPERAND(instruction, 1))) follow_value(slice, OPERAND(instruction, 0), use);
    break;
  case OP_ADD:
    /* What is added to a pointer is an offset. */
    FOR_EACH (operand, instruction->operands)
      if (!is_pointer(OPERAND(instruction, !operand_index))) follow_value(slice, operand, use);
    break;
  case OP_AND:
  case OP_OR:
  case OP_CONVERT:
  case OP_SELECT:
  case OP_PHI:
    FOR_EACH (operand, instruction->operands) follow_value(slice, operand, use);
    break;
  default: break;
  }
}

/* Refs are addresses that the launch makes itself, and so are the pointers in resident arrays. */
static bool comes_from_host(const Field *field) {
  return field->type->kind != TYPE_REFERENCE && can_be_address(field->type) && field->token &&
         !(field->type->kind == TYPE_POINTER && field->owner->assembly->is_library);
}

void followed_pointers_list(Arena *scratch, EntryPoint *entry) {
  Slice slice = {.arena = scratch, .entry = entry, .changed = true};
  FunctionList functions = call_graph_from(scratch, entry->function);
  while (slice.changed) {
    slice.changed = false;
    FOR_EACH (function, functions) {
      for (int i = function->blocks.count; i-- > 0;)
        for (Instruction *instruction = function->blocks.items[i]->last; instruction;
             instruction = instruction->previous)
          visit(&slice, instruction);
    }
  }
  Arena *arena = entry->function->program->arena;
  FOR_EACH (parameter, entry->function->parameters)
    if (use_of(&slice, parameter) && parameter->type->kind != TYPE_REFERENCE)
      LIST_PUSH(arena, entry->writes,
                ((HostWrite){text_format(arena, "*%s", parameter->text), NULL, NULL, use_of(&slice, parameter)}));
  FOR_EACH (field, slice.fields)
    if (comes_from_host(field))
      LIST_PUSH(arena, entry->writes, ((HostWrite){"*", field, field->owner, use_of(&slice, field)}));
  FOR_EACH (type, slice.types)
    if (type->kind != TYPE_REFERENCE)
      LIST_PUSH(arena, entry->writes, ((HostWrite){"*", NULL, type, use_of(&slice, type)}));
}

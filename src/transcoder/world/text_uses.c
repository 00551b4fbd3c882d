#include "world/text_uses.h"

#include "ir/exceptions.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/text_effects.h"
#include "types/types.h"
#include "world/dispatch.h"

/* An instruction, or the result of a function. One that holds strings stands for them too. */
typedef struct Node Node;
struct Node {
  bool is_read;
  LIST(Node *) sources; /* these are read if this is */
};

typedef struct {
  Arena *arena;
  Map nodes;
  InstructionList calls; /* of a FUNCTION_TEXT that has an original */
  LIST(Node *) read;
} Flow;

static bool is_builder(const Type *type) {
  return type_is(type, "System.Text.StringBuilder");
}

static bool is_handler(const Type *type) {
  return type_is(type, "System.Runtime.CompilerServices.DefaultInterpolatedStringHandler") ||
         type_is(type, "System.Text.StringBuilder+AppendInterpolatedStringHandler");
}

/* Calls add text to it, and must all agree on its form. */
static bool gathers_text(const Type *type) {
  return is_builder(type) || (type->kind == TYPE_REFERENCE && is_handler(type->element));
}

/* Text may be put in it through one alias and read through another. */
static bool is_container(const Type *type) {
  return (type->kind != TYPE_CLASS && type->kind != TYPE_NULL) || is_builder(type);
}

/* Null for what cannot lead to a deferred string. */
static Node *node_of(Flow *flow, const void *item, Type *type) {
  if (!type || !type_layout(type)->has_pointers) return NULL;
  Node **node = (Node **)map_place_pair(flow->arena, &flow->nodes, item, NULL);
  return *node ? *node : (*node = NEW(flow->arena, Node));
}

static Node *value_node(Flow *flow, const Instruction *value) {
  return value->op == OP_CONSTANT ? NULL : node_of(flow, value, value->type);
}

static void mark(Flow *flow, Node *node) {
  if (!node || node->is_read) return;
  node->is_read = true;
  LIST_PUSH(flow->arena, flow->read, node);
}

static void connect(Flow *flow, Node *source, Node *target, bool is_alias) {
  if (!source || !target) return;
  LIST_PUSH(flow->arena, target->sources, source);
  if (is_alias) LIST_PUSH(flow->arena, source->sources, target);
}

static void pass_on(Flow *flow, const Instruction *value, Node *target) {
  connect(flow, value_node(flow, value), target, is_container(value->type));
}

static void mark_all(Flow *flow, const Instruction *instruction) {
  FOR_EACH (operand, instruction->operands) mark(flow, value_node(flow, operand));
  if (instruction->type && is_container(instruction->type)) mark(flow, value_node(flow, instruction));
}

/* Whether the deferred form takes this parameter's strings without reading them. */
static bool takes_deferred(const Method *method, int index) {
  Type *type = method->parameters.items[index];
  if (text_equal(method_parameter_name(method, index), "format")) return false;
  if (type->kind == TYPE_ARRAY) type = type->element;
  if (type_is(type, "System.ReadOnlySpan`1")) type = type->arguments.items[0];
  return type == type->universe->string || type == type->universe->object;
}

static bool adds_to(const Method *method, int index) {
  return gathers_text(method->parameters.items[index]) && !text_equal(method_parameter_name(method, index), "value");
}

static void add_text_call(Flow *flow, Instruction *call) {
  const Function *callee = call->callee;
  Node *choice = node_of(flow, call, callee->program->universe->object);
  if (callee->original) LIST_PUSH(flow->arena, flow->calls, call);
  FOR_EACH (operand, call->operands) {
    Node *node = value_node(flow, operand);
    if (callee->original && adds_to(callee->method, operand_index))
      connect(flow, node, choice, true);
    else if (!takes_deferred(callee->method, operand_index))
      mark(flow, node);
    else if (callee->original)
      connect(flow, node, choice, false);
  }
}

static void add_call(Flow *flow, Instruction *call) {
  const Function *callee = call->callee;
  if (callee->method && method_defers_text(callee->method)) {
    add_text_call(flow, call);
    return;
  }
  for (int first = instruction_first_argument(call), i = first; i < call->operands.count; i++)
    pass_on(flow, OPERAND(call, i), value_node(flow, callee->parameters.items[i - first]));
  connect(flow, node_of(flow, callee, callee->result), value_node(flow, call), is_container(callee->result));
}

static void add_field(Flow *flow, const Instruction *address) {
  const Field *field = address->field;
  if (field_is_message(field)) return;
  if (field->owner->kind == TYPE_CLASS || is_handler(field->owner))
    mark_all(flow, address);
  else
    pass_on(flow, OPERAND(address, 0), value_node(flow, address));
}

/* The record of an exception without an object keeps its message only to log it. */
static bool raises_message(const Instruction *store) {
  const Instruction *address = OPERAND(store, 0);
  const Universe *universe = address->type->universe;
  return address->op == OP_FIELD && address->field->owner == thrown_type(universe) &&
         instruction_strip_casts(OPERAND(store, 1))->type == universe->string;
}

static void add_instruction(Flow *flow, const Function *function, Instruction *instruction) {
  Node *node = value_node(flow, instruction);
  switch (instruction->op) {
  case OP_CALL:
  case OP_PARALLEL_FOR: add_call(flow, instruction); break;
  case OP_RETURN:
    FOR_EACH (value, instruction->operands) pass_on(flow, value, node_of(flow, function, value->type));
    break;
  case OP_FIELD: add_field(flow, instruction); break;
  case OP_STORE:
    if (!raises_message(instruction)) pass_on(flow, OPERAND(instruction, 1), value_node(flow, OPERAND(instruction, 0)));
    break;
  case OP_LOAD:
  case OP_EXTRACT:
    connect(flow, value_node(flow, OPERAND(instruction, 0)), node, is_container(instruction->type));
    break;
  case OP_CONVERT:
    /* A pointer may show the bytes of what it leads to. */
    if (!node || is_container(instruction->type) != is_container(OPERAND(instruction, 0)->type) ||
        !type_layout(OPERAND(instruction, 0)->type)->has_pointers)
      mark_all(flow, instruction);
    pass_on(flow, OPERAND(instruction, 0), node);
    break;
  case OP_PHI:
  case OP_SELECT:
  case OP_ELEMENT:
  case OP_ADVANCE:
    FOR_EACH (value, instruction->operands) pass_on(flow, value, node);
    break;
  case OP_EQUAL:
  case OP_NOT_EQUAL:
    if (!instruction_is_zero(OPERAND(instruction, 1))) mark_all(flow, instruction);
    break;
  case OP_TYPE_ID:
    if (OPERAND(instruction, 0)->type->kind != TYPE_ARRAY) mark_all(flow, instruction);
    break;
  case OP_CAUGHT:
  case OP_NEW_OBJECT:
  case OP_NEW_ARRAY:
  case OP_LENGTH:
  case OP_CHECK_NULL:
  case OP_CHECK_INDEX: break;
  default: mark_all(flow, instruction);
  }
  FOR_EACH (operand, instruction->operands)
    if (operand->op == OP_STATIC) mark(flow, value_node(flow, operand));
}

/* The other side is the host, or .NET's code in place of a deferred call. */
static void mark_interface(Flow *flow, const Function *function) {
  FOR_EACH (parameter, function->parameters) mark(flow, value_node(flow, parameter));
  mark(flow, node_of(flow, function, function->result));
}

/* A StringBuilder that is an item, as in $"{builder}", is .NET's own to the caller, and so it is within. */
static void mark_items(Flow *flow, const Function *deferred) {
  FOR_EACH (parameter, deferred->parameters) {
    if (is_container(parameter->type) && !adds_to(deferred->method, parameter_index) &&
        !takes_deferred(deferred->method, parameter_index))
      mark(flow, value_node(flow, parameter));
  }
}

static bool is_convertible(World *world, Instruction *value) {
  const FlowSet *set = instruction_is_zero(value) ? NULL : class_flow_of(&world->flow, value);
  for (int i = 0; set && i < set->members.count; i++)
    if (!formats_is_convertible(set->members.items[i].type)) return false;
  return true;
}

/* Of an array that is filled only for this call. */
static bool holds_convertibles(World *world, const Instruction *array, const Instruction *call) {
  if (array->op != OP_NEW_ARRAY) return false;
  function_find_users(call->block->function);
  FOR_EACH (user, array->users) {
    if (user == call || user->op == OP_CHECK_INDEX) continue;
    if (user->op != OP_ELEMENT) return false;
    FOR_EACH (store, user->users)
      if (store->op != OP_STORE || OPERAND(store, 0) != user || !is_convertible(world, OPERAND(store, 1))) return false;
  }
  return true;
}

/* The form of a composite format that takes any object, if this call needs it and lacks it: see Formats.cs. */
static Function *general_form(World *world, const Instruction *call) {
  const Function *callee = call->callee;
  Type *holder = callee->method->owner, *object = holder->universe->object;
  if (!type_is(holder, KERNEL_LIBRARY ".Formats`1") || holder->arguments.items[0] == object) return NULL;
  bool suffices = true;
  FOR_EACH (type, callee->method->parameters) {
    Instruction *operand = OPERAND(call, type_index);
    if (type == object) suffices &= is_convertible(world, operand);
    if (type->kind != TYPE_CLASS) suffices &= holds_convertibles(world, operand, call);
  }
  Method *general = method_instance(type_instantiate_with(holder, object), callee->method->token, (TypeList){0});
  return suffices ? NULL : program_text_call(world->program, general, callee->original, callee->names_current_culture);
}

void text_uses_resolve(World *world) {
  bool has_choices = false;
  FOR_EACH (function, world->functions) has_choices |= function->original != NULL;
  if (!has_choices) return;
  Flow flow = {.arena = arena_open_scratch(world->program->arena)};
  FOR_EACH (entry, world->program->entry_points) mark_interface(&flow, entry->function);
  FOR_EACH (function, world->functions) {
    if (function->is_original) mark_interface(&flow, function);
    if (function->kind == FUNCTION_TEXT) continue;
    if (function->kind == FUNCTION_METHOD && method_defers_text(function->method)) mark_items(&flow, function);
    FOR_EACH_IN_FUNCTION (instruction, function) add_instruction(&flow, function, instruction);
  }
  FOR_EACH (node, flow.read) {
    FOR_EACH (source, node->sources) mark(&flow, source);
  }
  FOR_EACH (call, flow.calls) {
    const Node *choice = map_get_pair(&flow.nodes, call, NULL);
    Function *callee =
        choice->is_read ? program_original(world->program, call->callee->original) : general_form(world, call);
    if (!callee) continue;
    call->callee = callee;
    world_add_function(world, call->callee);
    class_flow_add(&world->flow, call);
    world->growth++;
  }
  arena_close_scratch(flow.arena);
}

void text_uses_build_call(Builder *builder) {
  Function *function = builder->function;
  Instruction **arguments = NEW_ARRAY(function->arena, Instruction *, function->parameters.count);
  FOR_EACH (parameter, function->parameters) {
    bool is_current = function->names_current_culture && type_is(parameter->type, "System.IFormatProvider");
    arguments[parameter_index] =
        is_current ? build_call(builder, program_helper(builder->program, "Holes", "MarkAsCurrent", NULL), &parameter)
                   : parameter;
  }
  build_return(builder, build_call(builder, program_function(builder->program, function->method), arguments));
}

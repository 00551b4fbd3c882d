#include "world/captures.h"

#include "analysis/call_graph.h"
#include "analysis/usage.h"
#include "ir/builder.h"
#include "ir/exceptions.h"
#include "ir/graph.h"
#include "passes/clone.h"
#include "passes/pipeline.h"
#include "types/layout.h"
#include "types/members.h"

/* A function that takes, in the place of a closure: the closure if it `keeps_object`, and then these fields of it. */
typedef struct {
  Function *function;
  FieldList fields;
  bool keeps_object;
} Opened;

typedef struct {
  Arena *arena;
  Map opened;    /* by parameter */
  Map in_object; /* the set of fields that stay there */
  int room;      /* in the block of arguments */
} Opening;

/* A volatile read must see the variable itself, and the user's method may make one through a `ref`. */
static bool is_only_read(const Instruction *address) {
  bool is_struct = address->field->type->kind == TYPE_STRUCT;
  FOR_EACH (user, address->users)
    if (user->flags & FLAG_VOLATILE || user->op == OP_NATIVE ||
        (!is_struct && instruction_is_call(user) && !user->callee->is_library))
      return false;
  return !(usage_of(address) & (USAGE_WRITTEN | USAGE_ESCAPES));
}

/* The callee's parameter, if this is a call that the closure can be followed into. */
static Instruction *receiver_of(const Instruction *call, const Instruction *closure) {
  const Function *callee = instruction_is_call(call) ? call->callee : NULL;
  if (!callee || callee->kind != FUNCTION_METHOD || callee->state != FUNCTION_READY || callee->is_recursive)
    return NULL;
  Instruction *found = NULL;
  for (int first = instruction_first_argument(call), i = first; i < call->operands.count; i++) {
    if (OPERAND(call, i) != closure) continue;
    if (found) return NULL;
    found = callee->parameters.items[i - first];
  }
  return found && found->type == closure->type ? found : NULL;
}

/* In the order of their first uses. */
static void add_fields(Opening *opening, FieldList *fields, Map *seen, const Instruction *closure) {
  if (!map_add_pair(opening->arena, seen, closure, NULL)) return;
  FOR_EACH (user, closure->users) {
    const Instruction *receiver = receiver_of(user, closure);
    if (receiver) add_fields(opening, fields, seen, receiver);
    if (user->op != OP_FIELD) continue;
    if (map_add_pair(opening->arena, seen, user->field, NULL)) LIST_PUSH(opening->arena, *fields, user->field);
    if (user->field->stays_in_closure || !is_only_read(user))
      map_add_pair(opening->arena, &opening->in_object, user->field, NULL);
  }
}

static bool stays_in_object(const Opening *opening, const Field *field) {
  return map_get_pair(&opening->in_object, field, NULL) != NULL;
}

static FieldList fields_to_pass(Opening *opening, const Instruction *closure) {
  FieldList used = {0}, passed = {0};
  add_fields(opening, &used, &(Map){0}, closure);
  FOR_EACH (field, used)
    if (!stays_in_object(opening, field)) LIST_PUSH(opening->arena, passed, field);
  return passed;
}

static const Opened *open_function(Opening *opening, Function *source, const Instruction *closure);

static bool needs_object(Opening *opening, const Instruction *user, const Instruction *closure) {
  const Instruction *receiver = receiver_of(user, closure);
  if (receiver) return open_function(opening, user->callee, receiver)->keeps_object;
  return user->op == OP_FIELD ? stays_in_object(opening, user->field) : user->op != OP_CHECK_NULL;
}

static void pass_fields(Opening *opening, Instruction *call, Instruction *closure, const Map *slots) {
  const Opened *callee = open_function(opening, call->callee, receiver_of(call, closure));
  Builder builder = builder_before(call);
  InstructionList old = call->operands;
  call->operands = (InstructionList){0};
  FOR_EACH (operand, old) {
    if (operand != closure || callee->keeps_object) build_add_operand(&builder, call, operand);
    if (operand != closure) continue;
    FOR_EACH (field, callee->fields)
      build_add_operand(&builder, call, build_load(&builder, map_get_pair(slots, field, NULL)));
  }
  call->callee = callee->function;
}

/* Each field gets a slot, which starts with its parameter. Returns what stands for the closure. */
static Instruction *add_parameters(Opening *opening, Builder *builder, const Opened *opened, const Instruction *closure,
                                   Map *slots) {
  Function *function = opened->function;
  Instruction *object = opened->keeps_object ? clone_parameter(function, closure)
                                             : build(builder, OP_NEW_OBJECT, closure->type, NULL, NULL);
  FOR_EACH (field, opened->fields) {
    Instruction *value = function_add_parameter(function, field->type, source_name(function->arena, field->name));
    if (text_equal(value->text, "this") || type_is_closure(field->type)) value->flags |= FLAG_NOT_NULL;
    Instruction *slot = build_slot(builder, field->type, value->text);
    *map_place_pair(opening->arena, slots, field, NULL) = slot;
    build_store(builder, slot, value);
  }
  return object;
}

static const Opened *open_function(Opening *opening, Function *source, const Instruction *closure) {
  Opened **known = (Opened **)map_place_pair(opening->arena, &opening->opened, closure, NULL);
  if (*known) return *known;
  Opened *opened = *known = NEW(opening->arena, Opened);
  *opened = (Opened){.function = source, .fields = fields_to_pass(opening, closure)};
  FOR_EACH (user, closure->users) opened->keeps_object |= needs_object(opening, user, closure);
  if (opened->keeps_object && !opened->fields.count) return opened;

  Function *function = opened->function = clone_declaration(source);
  Builder builder = builder_at_end(function->blocks.items[0]);
  builder.position = source->position;
  Map slots = {0};
  Instruction **arguments = NEW_ARRAY(opening->arena, Instruction *, source->parameters.count);
  FOR_EACH (parameter, source->parameters)
    arguments[parameter_index] = parameter == closure ? add_parameters(opening, &builder, opened, closure, &slots)
                                                      : clone_parameter(function, parameter);
  build_jump(&builder, clone_body(source, function, arguments).items[0]);
  function_order_blocks(function);
  function_find_users(function);
  Instruction *object = arguments[closure->integer];
  FOR_EACH (user, object->users) {
    if (user->op == OP_FIELD && !stays_in_object(opening, user->field))
      instruction_replace(user, map_get_pair(&slots, user->field, NULL));
    else if (receiver_of(user, object))
      pass_fields(opening, user, object, &slots);
  }
  function_find_users(function);
  pipeline_optimise(function);
  return opened;
}

static void leave_what_does_not_fit(Opening *opening, const Instruction *closure) {
  FieldList fields = fields_to_pass(opening, closure);
  FOR_EACH (field, fields) {
    int size = align_up(type_layout(field->type)->size, (int)sizeof(int64_t));
    if (size > opening->room)
      map_add_pair(opening->arena, &opening->in_object, field, NULL);
    else
      opening->room -= size;
  }
}

/* Returns whether the closure stays a parameter. */
static bool open_parameter(Opening *opening, EntryPoint *entry, const Instruction *closure) {
  Arena *arena = entry->function->arena;
  leave_what_does_not_fit(opening, closure);
  const Opened *opened = open_function(opening, entry->function, closure);
  entry->function = opened->function;
  FieldPaths old = entry->paths;
  entry->paths = (FieldPaths){0};
  FOR_EACH (path, old) {
    if (path_index != closure->integer || opened->keeps_object) LIST_PUSH(arena, entry->paths, path);
    if (path_index != closure->integer) continue;
    FOR_EACH (field, opened->fields) {
      FieldList longer = {0};
      FOR_EACH (step, path) LIST_PUSH(arena, longer, step);
      LIST_PUSH(arena, longer, field);
      LIST_PUSH(arena, entry->paths, longer);
    }
  }
  return opened->keeps_object;
}

void captures_open(EntryPoint *entry) {
  enum { OTHER_BYTES = 64, MOST_SCOPES = 32 }; /* of bounds and a result; F#'s closures may refer to themselves */
  Opening opening = {.arena = arena_open_scratch(entry->function->arena), .room = MOST_ARGUMENT_BYTES - OTHER_BYTES};
  while (entry->paths.count < entry->function->parameters.count)
    LIST_PUSH(entry->function->arena, entry->paths, (FieldList){0});
  for (int i = 0; i < entry->paths.count;) {
    Instruction *parameter = entry->function->parameters.items[i];
    bool is_closure = parameter->type->kind == TYPE_CLASS && type_is_closure(parameter->type);
    if (is_closure) parameter->text = "captured";
    i += !is_closure || entry->paths.items[i].count == MOST_SCOPES || open_parameter(&opening, entry, parameter);
  }
  arena_close_scratch(opening.arena);
}

static void check_entry_point(Arena *arena, const EntryPoint *entry) {
  Map passed = {0};
  FOR_EACH (path, entry->paths) {
    FOR_EACH (field, path) map_add_pair(arena, &passed, field, NULL);
  }
  FunctionList functions = passed.count ? call_graph_from(arena, entry->function) : (FunctionList){0};
  FOR_EACH (function, functions) {
    FOR_EACH_IN_FUNCTION (address, function) {
      if (address->op != OP_FIELD || !map_get_pair(&passed, address->field, NULL) ||
          OPERAND(address, 0)->op == OP_NEW_OBJECT || is_only_read(address))
        continue;
      address->field->stays_in_closure = true;
      function->program->handler_needs->is_outdated = true;
    }
  }
}

void captures_check(Program *program) {
  Arena *scratch = arena_open_scratch(program->arena);
  FOR_EACH (entry, program->entry_points) check_entry_point(scratch, entry);
  arena_close_scratch(scratch);
}

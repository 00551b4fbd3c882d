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

/* The fields that lead from an inner scope's closure to the one that is being opened. */
typedef struct Route {
  const Field *field;
  const struct Route *rest;
} Route;

typedef struct {
  Opening *opening;
  Map seen;
  FieldList fields; /* in the order of their first uses */
  bool escapes;
} Uses;

static void follow(Uses *uses, const Instruction *closure, const Route *route);

static void follow_field(Uses *uses, const Instruction *address, const Route *route) {
  Arena *arena = uses->opening->arena;
  if (!route) {
    if (map_add_pair(arena, &uses->seen, address->field, NULL)) LIST_PUSH(arena, uses->fields, address->field);
    if (address->field->stays_in_closure || !is_only_read(address))
      map_add_pair(arena, &uses->opening->in_object, address->field, NULL);
  } else if (address->field == route->field) {
    FOR_EACH (user, address->users)
      if (user->op == OP_LOAD) follow(uses, user, route->rest);
  }
}

static bool starts_inner_scope(const Instruction *store) {
  const Instruction *address = store->op == OP_STORE ? OPERAND(store, 0) : NULL;
  return address && address->op == OP_FIELD && OPERAND(address, 0)->op == OP_NEW_OBJECT &&
         text_equal(source_name(store->block->function->arena, address->field->name), "outer") &&
         type_is_closure(address->field->owner);
}

static void follow(Uses *uses, const Instruction *closure, const Route *route) {
  if (!map_add_pair(uses->opening->arena, &uses->seen, closure, NULL)) return;
  FOR_EACH (user, closure->users) {
    if (receiver_of(user, closure))
      follow(uses, receiver_of(user, closure), route);
    else if (user->op == OP_FIELD)
      follow_field(uses, user, route);
    else if (starts_inner_scope(user))
      follow(uses, OPERAND(OPERAND(user, 0), 0), &(Route){OPERAND(user, 0)->field, route});
    else
      uses->escapes |= user->op != OP_CHECK_NULL;
  }
}

static bool stays_in_object(const Opening *opening, const Field *field) {
  return map_get_pair(&opening->in_object, field, NULL) != NULL;
}

/* All but the function. */
static Opened plan(Opening *opening, const Instruction *closure) {
  Uses uses = {.opening = opening};
  follow(&uses, closure, NULL);
  Opened opened = {.keeps_object = uses.escapes};
  FOR_EACH (field, uses.fields) {
    if (stays_in_object(opening, field))
      opened.keeps_object = true;
    else
      LIST_PUSH(opening->arena, opened.fields, field);
  }
  return opened;
}

static const Opened *open_function(Opening *opening, Function *source, const Instruction *closure);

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

/* Each field gets a slot, which starts with its parameter. Returns the closure, or a copy for inner scopes. */
static Instruction *add_parameters(Opening *opening, Builder *builder, const Opened *opened, const Instruction *closure,
                                   Map *slots) {
  Function *function = opened->function;
  Instruction *object = opened->keeps_object ? clone_parameter(function, closure)
                                             : build(builder, OP_NEW_OBJECT, closure->type, NULL, NULL);
  FOR_EACH (field, opened->fields) {
    Instruction *value = function_add_parameter(function, field->type, source_name(function->arena, field->name));
    bool is_this = text_equal(value->text, "this") && !text_equal(field->name, "this"); /* and not C#'s @this */
    if (is_this || type_is_closure(field->type)) value->flags |= FLAG_NOT_NULL;
    Instruction *slot = build_slot(builder, field->type, value->text);
    *map_place_pair(opening->arena, slots, field, NULL) = slot;
    build_store(builder, slot, value);
    if (!opened->keeps_object) build_store(builder, build_field(builder, object, field), value);
  }
  return object;
}

static const Opened *open_function(Opening *opening, Function *source, const Instruction *closure) {
  Opened **known = (Opened **)map_place_pair(opening->arena, &opening->opened, closure, NULL);
  if (*known) return *known;
  Opened *opened = *known = NEW(opening->arena, Opened);
  *opened = plan(opening, closure);
  opened->function = source;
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
    if (user->block == function->blocks.items[0]) continue; /* it fills in the copy */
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
  FieldList fields = plan(opening, closure).fields;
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

#include "world/sources.h"

#include "types/hierarchy.h"
#include "types/members.h"
#include "types/types.h"
#include "world/settled_methods.h"

#include <string.h>

typedef struct {
  const Function *function;
  int case_count; /* of the objects or targets, those that it has been given so far */
} Dispatcher;

typedef struct {
  const World *world;
  Program *program;
  Sources *sources;
  Arena *scratch;
  Map seen;
  bool wants_only_methods;
  TypeList objects;             /* the classes of which the kernel may meet an object */
  LIST(DelegateTarget) targets; /* likewise; optional where it is the host that makes the delegate */
  LIST(Dispatcher) dispatchers;
} SourceSearch;

typedef enum {
  AS_TYPE,
  AS_OBJECT,
  AS_PLACE,
  AS_TARGET,
  AS_HOST_TARGET,
  AS_CALLED_HOST_TARGET,
  AS_SOURCE,
  AS_PASSED_CODE,
  AS_SETTLED_CODE
} Role;

static bool is_new(SourceSearch *search, Role role, const void *first, const void *second) {
  const uintptr_t key[] = {role, (uintptr_t)first, (uintptr_t)second};
  void **place = map_place(search->scratch, &search->seen, key, sizeof key);
  if (*place) return false;
  *place = search;
  return true;
}

/* Of .NET's own types only the methods count, and the fields of those that the host passes. */
static void add_type(SourceSearch *search, Type *type) {
  if (!type || type_is_scalar(type) || !is_new(search, AS_TYPE, type, NULL)) return;
  add_type(search, type->element);
  FOR_EACH (argument, type->arguments) add_type(search, argument);
  if (!type->token) return;
  if (type_is_interface(type)) LIST_PUSH(search->program->arena, search->sources->interfaces, type);
  if (type->assembly->is_library) return;
  LIST_PUSH(search->program->arena, search->sources->types, type);
  add_type(search, type_base(type));
  FieldList fields = type->kind == TYPE_STRUCT ? type_fields(type) : (FieldList){0};
  FOR_EACH (field, fields) add_type(search, field->type);
}

static void add_object(SourceSearch *search, Type *type) {
  if (!is_new(search, AS_OBJECT, type, NULL)) return;
  add_type(search, type);
  if (world_has(search->world, SEEN_OBJECT, type)) LIST_PUSH(search->scratch, search->objects, type);
}

static void add_target(SourceSearch *search, DelegateTarget target) {
  if (is_new(search, target.is_optional ? AS_HOST_TARGET : AS_TARGET, target.function, target.type))
    LIST_PUSH(search->scratch, search->targets, target);
}

static void add_host_place(SourceSearch *search, Type *place);

static void add_host_fields(SourceSearch *search, Type *type) {
  for (Type *owner = type; owner; owner = type_base(owner)) {
    FieldList fields = type_fields(owner);
    FOR_EACH (field, fields)
      if (type->kind == TYPE_STRUCT || program_uses_field(search->program, field)) add_host_place(search, field->type);
  }
}

static void add_host_place(SourceSearch *search, Type *place) {
  if (type_is_scalar(place) || !is_new(search, AS_PLACE, place, NULL)) return;
  if (place->element) add_host_place(search, place->element);
  if (place->kind == TYPE_STRUCT) add_host_fields(search, place);
  if (place->kind != TYPE_CLASS && place->kind != TYPE_DELEGATE) return;
  FOR_EACH (object, search->world->objects) {
    if (!type_passes_test(object, place)) continue;
    add_object(search, object);
    if (object->element) add_host_place(search, object->element);
    add_host_fields(search, object);
  }
  FOR_EACH (target, search->program->delegate_targets) {
    if (target.type->kind != TYPE_DELEGATE || !type_is_assignable(target.type, place)) continue;
    add_target(search, (DelegateTarget){target.function, target.type, true});
    /* The object that it may be bound to. */
    if (target.function->parameters.count) add_host_place(search, target.function->parameters.items[0]->type);
  }
}

static void note_value(SourceSearch *search, const Instruction *value) {
  if (search->wants_only_methods) return;
  add_type(search, value->type);
  if (value->type && value->type->kind == TYPE_CLASS) add_object(search, value->type);
  if (value->op == OP_MAKE_DELEGATE) add_target(search, (DelegateTarget){value->callee, value->type, false});
  if (value->op == OP_STATIC) add_host_place(search, value->field->type);
}

/* The kernel library's stand-ins for the methods of Object are static, and have their names. */
static bool may_be_overridden(const Method *method) {
  const Universe *universe = method->owner->universe;
  return method->flags & METHOD_FLAG_VIRTUAL || (method->owner->assembly == universe->kernel_library &&
                                                 type_methods_named(universe->object, method->name).count);
}

static void add_method(SourceSearch *search, const Function *function, Role role) {
  Method *method = function->method;
  Arena *arena = search->program->arena;
  add_type(search, method->owner);
  FOR_EACH (type, method->arguments) add_type(search, type);
  FOR_EACH (type, method->parameters) add_type(search, type);
  if (may_be_overridden(method)) LIST_PUSH(arena, search->sources->virtual_methods, method);
  if (role == AS_SOURCE && function->kind == FUNCTION_METHOD && method->token && method_address(method) &&
      method->owner->assembly != search->program->universe->kernel_library)
    LIST_PUSH(arena, search->sources->methods, method);
}

/* How .NET words an exception changes from one version to the next, and a kernel keeps only its type. */
static bool is_throw_helper(const Function *function) {
  const Method *method = function->method;
  return function->kind == FUNCTION_METHOD && method && method->owner->assembly->is_library &&
         (type_is_exception(method->owner) || type_is(method->owner, "System.SR") ||
          (strstr(method->name, "Throw") && !function_has(function, OP_RETURN)));
}

/* Passed or settled code is searched for what it makes and dispatches on, but is not among the kernel's sources. */
static void visit(SourceSearch *search, const Function *function, Role role) {
  bool is_unread = function->kind == FUNCTION_METHOD && function->state == FUNCTION_DECLARED;
  if (function->kind != FUNCTION_METHOD) role = AS_SOURCE;
  if (role == AS_SETTLED_CODE && function->method && !function->method->owner->assembly->is_library) role = AS_SOURCE;
  if (role == AS_SOURCE && function->method && method_is_settled(search->scratch, function->method))
    role = AS_SETTLED_CODE;
  if (is_unread || !is_new(search, role, function, NULL) || is_throw_helper(function)) return;
  add_type(search, function->subject);
  if (function->method) add_method(search, function, role);
  if (function_has_own_cases(function)) {
    LIST_PUSH(search->scratch, search->dispatchers, ((Dispatcher){function, 0}));
    return;
  }
  /* It may be a specialised copy. */
  if (function->kind == FUNCTION_METHOD && function->method)
    visit(search, program_function(search->program, function->method), role);
  FOR_EACH (callee, function->called_methods) visit(search, callee, role);
  FOR_EACH_IN_FUNCTION (instruction, function) {
    note_value(search, instruction);
    FOR_EACH (operand, instruction->operands)
      if (instruction_is_floating(operand)) note_value(search, operand);
    if (instruction_is_call(instruction)) visit(search, instruction->callee, role);
  }
}

static SourceSearch new_search(const World *world, Sources *sources) {
  Program *program = world->program;
  return (SourceSearch){
      .world = world, .program = program, .sources = sources, .scratch = arena_open_scratch(program->arena)};
}

static void visit_case(SourceSearch *search, const Function *dispatcher, int index) {
  Program *program = search->program;
  if (dispatcher->kind == FUNCTION_VIRTUAL) {
    Type *object = search->objects.items[index];
    Method *declared = dispatcher->method;
    Method *override = type_passes_test(object, declared->owner) ? program_override(program, object, declared) : NULL;
    if (override) visit(search, program_function(program, override), AS_SOURCE);
    return;
  }
  DelegateTarget target = search->targets.items[index];
  if (!type_is_assignable(target.type, dispatcher->subject)) return;
  if (target.is_optional && is_new(search, AS_CALLED_HOST_TARGET, target.function, NULL))
    LIST_PUSH(program->arena, search->sources->host_targets, target.function);
  visit(search, target.function, target.is_optional ? AS_PASSED_CODE : AS_SOURCE);
}

static bool visit_new_cases(SourceSearch *search) {
  bool has_visited = false;
  FOR_EACH (dispatcher, search->dispatchers) {
    int count = dispatcher.function->kind == FUNCTION_VIRTUAL ? search->objects.count : search->targets.count;
    search->dispatchers.items[dispatcher_index].case_count = count;
    for (int i = dispatcher.case_count; i < count; i++) visit_case(search, dispatcher.function, i);
    has_visited |= dispatcher.case_count < count;
  }
  return has_visited;
}

/* Only what it calls directly. The kernel that calls it answers for what its dispatchers lead to, and for types. */
static void list_for_target(const World *world, Function *target) {
  Program *program = world->program;
  Sources **sources = (Sources **)map_place_pair(program->arena, &program->target_sources, target, NULL);
  if (*sources) return;
  SourceSearch search = new_search(world, *sources = NEW(program->arena, Sources));
  search.wants_only_methods = true;
  visit(&search, target, AS_SOURCE);
  **sources = (Sources){.methods = (*sources)->methods};
  arena_close_scratch(search.scratch);
}

void sources_list(const World *world) {
  FOR_EACH (entry, world->program->entry_points) {
    SourceSearch search = new_search(world, &entry->sources);
    FOR_EACH (parameter, entry->function->parameters) add_host_place(&search, parameter->type);
    visit(&search, entry->function, AS_SOURCE);
    while (visit_new_cases(&search)) continue;
    FOR_EACH (target, search.targets)
      if (target.is_optional) list_for_target(world, target.function);
    arena_close_scratch(search.scratch);
  }
}

#include "world/closing.h"

#include "analysis/estimates.h"
#include "analysis/field_runs.h"
#include "ir/draft.h"
#include "ir/exceptions.h"
#include "ir/observe.h"
#include "passes/booleans.h"
#include "passes/pipeline.h"
#include "types/members.h"
#include "types/types.h"
#include "world/handlers.h"
#include "world/sources.h"
#include "world/text_uses.h"
#include "world/unwinding.h"
#include "world/world.h"

static void **seen_place(World *world, int kind, const void *item) {
  const uintptr_t key[] = {(uintptr_t)kind, (uintptr_t)item};
  return map_place(world->program->arena, &world->seen, key, sizeof key);
}

bool world_add(World *world, int kind, const void *item) {
  void **place = seen_place(world, kind, item);
  if (*place) return false;
  *place = world;
  world->growth++;
  return true;
}

void world_add_object(World *world, Type *type) {
  if (world_add(world, SEEN_OBJECT, type)) LIST_PUSH(world->program->arena, world->objects, type);
}

bool world_has(const World *world, int kind, const void *item) {
  const uintptr_t key[] = {(uintptr_t)kind, (uintptr_t)item};
  return map_get(&world->seen, key, sizeof key) != NULL;
}

void world_add_delegate_target(World *world, DelegateTarget target) {
  const uintptr_t key[] = {(uintptr_t)target.function, (uintptr_t)target.type, target.is_optional};
  void **place = map_place(world->program->arena, &world->seen, key, sizeof key);
  if (world_add(world, SEEN_FUNCTION, place))
    LIST_PUSH(world->program->arena, world->program->delegate_targets, target);
}

/* These wait until now because folding may still remove them. */
static void lower(Function *function) {
  FOR_EACH_IN_FUNCTION (instruction, function) {
    instruction_resolve_operands(instruction);
    Builder builder = builder_before(instruction);
    throw_lower(instruction);
    if (instruction->op == OP_ESTIMATE)
      instruction_replace(instruction,
                          build_constant(&builder, instruction->type,
                                         estimate_of(builder.program, NULL, (Estimate)instruction->integer)));
    if (instruction->op != OP_BOX_ARRAY) continue;
    Function *helper = program_array_boxer(builder.program, OPERAND(instruction, 0)->type);
    instruction_replace(instruction, build_call(&builder, helper, instruction->operands.items));
  }
  function_find_users(function);
}

void world_add_function(World *world, Function *function) {
  if (world_add(world, SEEN_FUNCTION, function)) LIST_PUSH(function->arena, world->functions, function);
}

static void note_field(World *world, const Instruction *address) {
  Program *program = world->program;
  world->growth += map_add_pair(program->arena, &program->used_fields, address->field, NULL);
  if (!address->field->first_of_run) field_run_join(field_run_from(address));
  /* A run outlasts a translation that has to start again. */
  const Field *first = address->field->first_of_run;
  if (!first || !world_add(world, SEEN_RUN, first)) return;
  FieldList fields = type_fields(first->owner);
  FOR_EACH (field, fields)
    if (field->first_of_run == first) map_add_pair(program->arena, &program->used_fields, field, NULL);
}

static void note_value(World *world, const Instruction *value) {
  Program *program = world->program;
  if (value->op == OP_NEW_OBJECT || value->op == OP_SINGLETON || value->op == OP_STRING)
    world_add_object(world, value->type);
  if (value->op == OP_NEW_ARRAY && type_is_nullable_reference(value->type->element) &&
      world_add(world, SEEN_ARRAY, value->type))
    LIST_PUSH(program->arena, world->arrays, value->type);
  if (value->op == OP_FIELD && value->field->owner->kind == TYPE_CLASS) note_field(world, value);
  if (value->op == OP_MAKE_DELEGATE)
    world_add_delegate_target(world, (DelegateTarget){value->callee, value->type, false});
  if (value->op == OP_METHOD_CONSTANT && value->subject)
    world_add_delegate_target(world, (DelegateTarget){value->callee, value->subject, false});
  if (value->op != OP_STATIC || !world_add(world, SEEN_STATIC, value->field)) return;
  LIST_PUSH(program->arena, program->statics, value->field);
  if (!type_is_final(value->field->type) || value->field->type->kind == TYPE_DELEGATE)
    host_code_scan_constructors(world->host, value->field->owner, ".cctor");
  world_add_static(world, value->field);
}

static void scan(World *world, Function *function) {
  lower(function);
  FOR_EACH_IN_FUNCTION (instruction, function) {
    note_value(world, instruction);
    bool is_call_site = instruction_is_call(instruction) && call_sites_add(world, instruction);
    if (instruction_is_call(instruction) && !is_call_site) world_add_function(world, instruction->callee);
    if (instruction->op == OP_THROW && instruction->flags & FLAG_RETHROW) /* it may have a message to log */
      world_add_function(world, program_helper(world->program, "Output", "Report", NULL));
    if (!world->is_closed && !is_call_site) class_flow_add(&world->flow, instruction);
    FOR_EACH (operand, instruction->operands)
      if (instruction_is_floating(operand)) note_value(world, operand);
  }
}

/* Such a dispatcher is as long as the list of its types, and leads to no other function. */
static bool only_tests_types(const Function *function) {
  return function->kind == FUNCTION_TYPE_TEST || function->kind == FUNCTION_IS_UNUSUAL ||
         function->kind == FUNCTION_TYPE_OF;
}

static void update_dispatcher(World *world, Function *function) {
  if (only_tests_types(function)) {
    /* It is built for the types that this adds to the world. */
    draft_begin(function);
    world_build_dispatcher(world, function);
    draft_discard(function);
  } else {
    world_build_dispatcher(world, function);
    scan(world, function);
  }
}

static void grow(World *world) {
  int scanned = 0;
  for (int before = -1; before != world->growth + world->host->types.count;) {
    before = world->growth + world->host->types.count;
    for (; scanned < world->functions.count; scanned++) {
      pipeline_prepare(world->functions.items[scanned]);
      scan(world, world->functions.items[scanned]);
    }
    world_follow_host_fields(world);
    call_sites_update(world);
    /* Each body that is built again leaves the old one behind, so they wait for the methods. */
    if (scanned < world->functions.count) continue;
    FOR_EACH (function, world->functions) {
      bool is_fixed =
          (function->kind == FUNCTION_INVOKE_ALL || function->kind == FUNCTION_TEXT) && function->blocks.count;
      if (function->kind == FUNCTION_METHOD || is_fixed || call_sites_own(world, function)) continue;
      update_dispatcher(world, function);
    }
    call_sites_update(world);
    if (before == world->growth + world->host->types.count) text_uses_resolve(world);
  }
  world->is_closed = true;
  /* Only now is it known whether their cases are all that the world has. */
  FOR_EACH (function, world->functions) {
    if (function->kind != FUNCTION_VIRTUAL && !only_tests_types(function)) continue;
    world_build_dispatcher(world, function);
    scan(world, function);
  }
}

static void list_callees_first(Program *program, Function *function) {
  function->is_reached = true;
  function->is_recursive = false;
  function->scratch = function; /* it is on the path */
  FOR_EACH_IN_FUNCTION (call, function) {
    if (!instruction_is_call(call)) continue;
    Function *callee = call->callee;
    if (!callee->is_reached) list_callees_first(program, callee);
    callee->is_recursive |= callee->scratch != NULL;
  }
  function->scratch = NULL;
  LIST_PUSH(program->arena, program->reached, function);
}

void world_list_reached(Program *program) {
  FOR_EACH (function, program->reached) function->is_reached = false;
  program->reached = (FunctionList){0};
  FOR_EACH (entry, program->entry_points)
    if (!entry->function->is_reached) list_callees_first(program, entry->function);
  /* Breadth first, for the shortest chains of calls. */
  FunctionList queue = {0};
  Map queued = {0};
  FOR_EACH (entry, program->entry_points) {
    if (map_add_pair(program->arena, &queued, entry->function, NULL)) LIST_PUSH(program->arena, queue, entry->function);
    entry->function->caller = NULL;
  }
  FOR_EACH (function, queue) {
    FOR_EACH_IN_FUNCTION (call, function) {
      if (!instruction_is_call(call) || !map_add_pair(program->arena, &queued, call->callee, NULL)) continue;
      call->callee->caller = function;
      call->callee->call = call;
      LIST_PUSH(program->arena, queue, call->callee);
    }
  }
}

void world_close(Program *program) {
  World world = {.program = program, .host = program->host, .flow.arena = arena_open_scratch(program->arena)};
  FOR_EACH (entry, program->entry_points) {
    world_add_function(&world, entry->function);
    FOR_EACH (parameter, entry->function->parameters) {
      world_add_host_place(&world, parameter->type);
      class_flow_add_unknown_value(&world.flow, parameter);
    }
  }
  grow(&world);
  handlers_find_needs(program);
  if (program->handler_needs->is_outdated) {
    arena_close_scratch(world.flow.arena);
    return;
  }
  sources_list(&world);
  unwinding_lower(program, world.functions);
  world_list_reached(program);
  observe_program(program, "build dispatchers");
  booleans_narrow(program);
  observe_program(program, "narrow booleans");
  /* Type tests that can never succeed fold now, and take the code behind them along. */
  FOR_EACH (function, program->reached) function->state = FUNCTION_PREPARING;
  FOR_EACH (function, program->reached) pipeline_optimise(function);
  FOR_EACH (function, world.functions) {
    pipeline_prepare(function);
    if (!function->blocks.count) world_build_dispatcher(&world, function);
    scan(&world, function);
  }
  world_list_reached(program);
  arena_close_scratch(world.flow.arena);
}

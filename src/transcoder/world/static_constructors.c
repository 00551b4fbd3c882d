#include "world/static_constructors.h"

#include "analysis/call_graph.h"
#include "analysis/constructor_order.h"
#include "analysis/undoing.h"
#include "ir/host_statics.h"
#include "passes/pipeline.h"
#include "types/constructor_effects.h"
#include "world/closing.h"

#include <hybridizer/constructors.h>

static TypeList checked_classes(Arena *scratch, FunctionList functions) {
  TypeList classes = {0};
  Map seen = {0};
  FOR_EACH (function, functions) {
    FOR_EACH_IN_FUNCTION (instruction, function) {
      Type *type = constructor_checked_by(instruction);
      if (type && map_add_pair(scratch, &seen, type, NULL)) LIST_PUSH(scratch, classes, type);
    }
  }
  return classes;
}

void static_constructors_remove_checks(Program *program) {
  Arena *scratch = arena_open_scratch(program->arena);
  Map needed = {0}, changed = {0};
  FOR_EACH (entry, program->entry_points) {
    FunctionList functions = call_graph_from(scratch, entry->function);
    FOR_EACH (function, functions) {
      FOR_EACH_IN_FUNCTION (instruction, function) {
        Type *type = constructor_checked_by(instruction);
        if (type && type != entry->method->owner) map_add_pair(scratch, &needed, instruction, NULL);
      }
    }
  }
  FOR_EACH (function, program->reached) {
    bool has_changed = false;
    FOR_EACH_IN_FUNCTION (instruction, function) {
      has_changed |= instruction_is_call(instruction) && map_get_pair(&changed, instruction->callee, NULL);
      if (!constructor_checked_by(instruction) || map_get_pair(&needed, instruction, NULL)) continue;
      instruction_remove(instruction);
      has_changed = true;
    }
    if (!has_changed) continue;
    map_add_pair(scratch, &changed, function, NULL);
    pipeline_optimise(function);
  }
  if (changed.count) world_list_reached(program);
  arena_close_scratch(scratch);
}

static int timing_of(Arena *scratch, const EntryPoint *entry, Type *type) {
  /* Then only its exception waits for the check. */
  const ConstructorEffects *effects = constructor_effects_of(type);
  if (!effects->is_observable || effects->may_run_ahead) return HYB_CONSTRUCTOR_RUNS_AHEAD;
  int order = constructor_order_of(scratch, entry, type);
  return order & HYB_CONSTRUCTOR_FOLLOWS_EFFECTS && !entry_can_be_undone(scratch, entry) ? HYB_CONSTRUCTOR_RUNS_AHEAD
                                                                                         : order;
}

static void list_constructor(EntryPoint *entry, Type *type, int use) {
  Program *program = entry->function->program;
  Field *field = host_static_of_constructor(program, type);
  bool is_listed = false;
  FOR_EACH (other, program->statics) is_listed |= other == field;
  if (!is_listed) LIST_PUSH(program->arena, program->statics, field);
  LIST_PUSH(program->arena, entry->statics, ((StaticUse){field, use}));
}

/* Leaves the fields of classes, and after them the statics of function pointers and types. */
static void sort_statics(Arena *scratch, EntryPoint *entry) {
  LIST(StaticUse) pointers = {0};
  int count = 0;
  FOR_EACH (use, entry->statics) {
    if (!field_is_host_static(use.field)) entry->statics.items[count++] = use;
    if (field_is_host_static(use.field) && !text_equal(use.field->name, ".cctor")) LIST_PUSH(scratch, pointers, use);
  }
  FOR_EACH (use, pointers) entry->statics.items[count++] = use;
  entry->statics.count = count;
}

void static_constructors_list(Arena *scratch, EntryPoint *entry) {
  sort_statics(scratch, entry);
  Type *own = entry->method->owner;
  FunctionList functions = call_graph_from(scratch, entry->function);
  TypeList classes = checked_classes(scratch, functions);
  bool checks_own = false;
  FOR_EACH (type, classes) checks_own |= type == own;
  const ConstructorEffects *effects = constructor_effects_of(own);
  if (effects && (checks_own || !effects->may_run_ahead))
    list_constructor(entry, own, HYB_CONSTRUCTOR_RUNS_AHEAD | (checks_own ? HYB_CONSTRUCTOR_IS_CHECKED : 0));
  FOR_EACH (type, classes) {
    if (type == own) continue;
    list_constructor(entry, type, HYB_CONSTRUCTOR_IS_CHECKED | timing_of(scratch, entry, type));
  }
}

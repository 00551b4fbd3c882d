#include "world/planning.h"

#include "analysis/effects.h"
#include "analysis/memory.h"
#include "analysis/shared_size.h"
#include "analysis/traits.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "passes/clone.h"
#include "passes/pipeline.h"
#include "types/layout.h"
#include "types/members.h"
#include "types/types.h"
#include "world/closing.h"
#include "world/report.h"

static InstructionList loops_of(const Function *function) {
  InstructionList loops = {0};
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (instruction->op == OP_PARALLEL_FOR) LIST_PUSH(function->arena, loops, instruction);
  return loops;
}

/* Other kernels may call the method too, so the loops are distributed in a copy. */
static void distribute_loops(EntryPoint *entry) {
  Function *method = entry->function;
  if (!loops_of(method).count) return;
  Function *kernel = entry->function = clone_declaration(method);
  kernel->entry = entry;
  FOR_EACH (parameter, method->parameters) clone_parameter(kernel, parameter);
  Builder builder = builder_at_end(kernel->blocks.items[0]);
  build_jump(&builder, clone_body(method, kernel, kernel->parameters.items).items[0]);
  pipeline_optimise(kernel);
  InstructionList loops = loops_of(kernel);
  FOR_EACH (loop, loops) loop->flags |= FLAG_DISTRIBUTED | FLAG_RESETS_HEAP;
}

static bool is_host(const Access *access) {
  return access->place->origin->kind != ORIGIN_KERNEL;
}

static bool is_serial_memory_in_loop(const Access *access) {
  const Origin *origin = access->place->origin;
  return access->loop && origin->kind == ORIGIN_KERNEL && origin->function && !origin->loop;
}

/* Every thread can repeat the code around the loop if that code changes nothing outside itself and does not depend on
 * what the loop changes. */
static bool can_repeat_serial_code(const MemoryUse *use) {
  if (use->has_serial_output || use->has_serial_heap) return false;
  FOR_EACH (access, use->accesses) {
    if (access.is_write && (is_serial_memory_in_loop(&access) || (is_host(&access) && !access.loop))) return false;
    if (!is_host(&access) || access.loop) continue;
    FOR_EACH (other, use->accesses)
      if (other.is_write && is_host(&other) && places_may_overlap(access.place, other.place)) return false;
  }
  return true;
}

static HybMode choose_mode(const Function *kernel, InstructionList loops, const MemoryUse *use) {
  if (kernel->effects & (EFFECT_INDEX | EFFECT_BARRIER | EFFECT_SHARED)) return HYB_MODE_BLOCKS;
  if (!loops.count && kernel->effects & EFFECT_FOREIGN)
    report_in(kernel, kernel->position, DIAGNOSTIC_RUNS_ONCE,
              "'%s' runs on one thread, and so does the function from a header that it calls", kernel->name);
  if (!loops.count) return HYB_MODE_SINGLE;
  bool runs_once = loops.count == 1 && !block_may_repeat(loops.items[0]->block);
  return runs_once && can_repeat_serial_code(use) ? HYB_MODE_FLAT : HYB_MODE_STAGED;
}

/* One GPU thread cannot see another's stack. */
static void move_to_heap(const Origin *origin) {
  Instruction *storage = origin->instruction;
  storage->flags &= ~FLAG_ON_STACK;
  if (storage->op != OP_SLOT || storage->replacement) return;
  Builder builder = builder_before(origin->function->blocks.items[0]->first);
  builder.position = origin->function->position;
  Instruction *size = build_constant(&builder, builder.universe->int64, type_layout(storage->type->element)->size);
  Instruction *bytes =
      build(&builder, OP_STACK_ALLOCATE, type_pointer_to(builder.universe->elements[ELEMENT_U1]), size, NULL);
  instruction_replace(storage, build_convert(&builder, bytes, storage->type));
  function_find_users(origin->function);
}

static int *static_access(EntryPoint *entry, Field *field) {
  FOR_EACH (use, entry->statics)
    if (use.field == field) return &entry->statics.items[use_index].access;
  LIST_PUSH(entry->function->arena, entry->statics, ((StaticUse){field, 0}));
  return &LIST_LAST(entry->statics).access;
}

/* C#'s `in` and `out` set the same flags, but say nothing about what the reference leads to. */
static int declared_access(const Method *method, int index) {
  Token row = method_parameter_row(method, index);
  if (!row) return 0;
  uint32_t flags = metadata_cell(method->owner->assembly->metadata, row, PARAMETER_FLAGS);
  Type *type = method->parameters.items[index];
  if (type->kind == TYPE_REFERENCE && (flags & PARAMETER_FLAG_OUT || type_layout(type->element)->has_pointers))
    return 0;
  return (flags & PARAMETER_FLAG_IN ? HYB_ACCESS_IN : 0) | (flags & PARAMETER_FLAG_OUT ? HYB_ACCESS_OUT : 0);
}

static void check_attributes(const EntryPoint *entry, const Access *access, int flag, Map *warned) {
  const Instruction *parameter = access->place->origin->instruction;
  int declared = entry->access[parameter->integer] & (HYB_ACCESS_IN | HYB_ACCESS_OUT);
  bool contradicts = flag == HYB_ACCESS_WRITTEN ? declared == HYB_ACCESS_IN : flag && declared == HYB_ACCESS_OUT;
  /* From here on the kernel may be reading what it wrote itself. */
  if (access->is_write && declared == HYB_ACCESS_OUT) map_add_pair(entry->function->arena, warned, parameter, NULL);
  if (!contradicts || !access->is_certain || !map_add_pair(entry->function->arena, warned, parameter, NULL)) return;
  if (access->is_write)
    report_in(entry->function, access->position, DIAGNOSTIC_WRITES_IN,
              "'%s' is marked [In], so the host will not see this write", parameter->text);
  else
    report_in(entry->function, access->position, DIAGNOSTIC_READS_OUT,
              "'%s' is marked [Out], so this reads zeros, not the host's values", parameter->text);
}

static void record_accesses(EntryPoint *entry, const MemoryUse *use) {
  Program *program = entry->function->program;
  entry->access = NEW_ARRAY(program->arena, int, entry->method->parameters.count);
  for (int i = 0; i < entry->method->parameters.count; i++) entry->access[i] = declared_access(entry->method, i);
  Map warned = {0};
  FOR_EACH (access, use->accesses) {
    const Place *place = access.place;
    const Origin *origin = place->origin;
    bool reads_data = !place->field && (!place->element || !type_layout(place->element)->has_references);
    int flag = access.is_write ? HYB_ACCESS_WRITTEN : reads_data ? HYB_ACCESS_READ : 0;
    if (is_host(&access) && access.is_write && place->field)
      map_add_pair(program->arena, &program->written_fields, place->field, NULL);
    if (origin->kind == ORIGIN_STATIC) *static_access(entry, origin->instruction->field) |= flag;
    if (origin->kind != ORIGIN_PARAMETER) continue;
    entry->access[origin->instruction->integer] |= flag;
    check_attributes(entry, &access, flag, &warned);
  }
}

static void check_lifetimes(const EntryPoint *entry, const MemoryUse *use, InstructionList loops) {
  FOR_EACH (escape, use->escapes) {
    const Instruction *stored = escape.stored->instruction;
    /* One that is not certain is found when the results are copied back, if it happens. */
    if (!escape.is_certain) {
      FOR_EACH (loop, loops)
        if (loop == escape.stored->loop) loop->flags &= ~FLAG_RESETS_HEAP;
    } else if (type_is_nullable_reference(stored->type)) {
      const Instruction *root = escape.target->instruction;
      report_in(escape.function, escape.position, DIAGNOSTIC_ESCAPE,
                "this stores a '%s' that the kernel made where the host would get it, through '%s'",
                type_display_name(stored->type),
                !root         ? "a pointer"
                : root->field ? root->field->name
                              : root->text);
    }
  }
  FOR_EACH (loop, use->hidden_loops) {
    bool is_error = entry->mode == HYB_MODE_BLOCKS;
    report_in(loop->block->function, loop->position, is_error ? DIAGNOSTIC_HIDDEN_LOOP : DIAGNOSTIC_SEQUENTIAL_LOOP,
              "this loop is reached through recursion, a virtual call or a delegate, so %s",
              is_error ? "every thread would run all of it" : "it runs sequentially");
  }
}

static void plan_entry_point(EntryPoint *entry) {
  MemoryUse use = memory_analyse(entry->function);
  InstructionList loops = loops_of(entry->function);
  entry->mode = choose_mode(entry->function, loops, &use);
  record_accesses(entry, &use);
  entry->writes = use.writes;
  entry->traits = traits_of(entry);
  check_lifetimes(entry, &use, loops);
  shared_size_find(entry);
  FOR_EACH (loop, loops)
    if (loop->integer == 2) entry->needs |= HYB_NEEDS_TWO_DIMENSIONS;
  FOR_EACH (access, use.accesses)
    if (entry->mode == HYB_MODE_STAGED && is_serial_memory_in_loop(&access)) move_to_heap(access.place->origin);
}

static int needs_of(int effects) {
  return (effects & EFFECT_BARRIER ? HYB_NEEDS_BARRIERS : 0) | (effects & EFFECT_SHARED ? HYB_NEEDS_SHARED : 0) |
         (effects & EFFECT_HEAP ? HYB_NEEDS_HEAP : 0) | (effects & EFFECT_RECURSION ? HYB_NEEDS_STACK : 0) |
         (effects & EFFECT_OUTPUT ? HYB_NEEDS_OUTPUT : 0);
}

void plan_launches(Program *program) {
  FOR_EACH (entry, program->entry_points) distribute_loops(entry);
  world_list_reached(program);
  effects_solve(program);
  FOR_EACH (function, program->reached) function_find_loops(function);
  FOR_EACH (entry, program->entry_points) plan_entry_point(entry);
  effects_solve(program);
  FOR_EACH (entry, program->entry_points) entry->needs |= needs_of(entry->function->effects);
}

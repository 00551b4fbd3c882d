#include "world/planning.h"

#include "analysis/effects.h"
#include "analysis/escapes.h"
#include "analysis/followed_pointers.h"
#include "analysis/host_uses.h"
#include "analysis/memory.h"
#include "analysis/shared_size.h"
#include "analysis/traits.h"
#include "analysis/undoing.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "ir/residents.h"
#include "ir/verify.h"
#include "passes/clone.h"
#include "passes/pipeline.h"
#include "types/layout.h"
#include "types/types.h"
#include "world/block_kernels.h"
#include "world/closing.h"
#include "world/copies.h"
#include "world/fences.h"
#include "world/garbage.h"
#include "world/joins.h"
#include "world/locks.h"
#include "world/loop_facts.h"
#include "world/publication.h"
#include "world/report.h"
#include "world/resumption.h"
#include "world/run_ahead.h"
#include "world/serial_loops.h"
#include "world/static_constructors.h"
#include "world/unmanaged.h"
#include "world/unsupported.h"

static InstructionList loops_of(const Function *function) {
  InstructionList loops = {0};
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (instruction->op == OP_PARALLEL_FOR) LIST_PUSH(function->arena, loops, instruction);
  return loops;
}

/* Such a method cannot have a parallel loop, since no lambda captures a span. So its plain loops are shared out. */
static bool works_on_spans(Function *function) {
  FOR_EACH (parameter, function->parameters)
    if (type_is_span(parameter->type)) return true;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    const Function *used = instruction->op == OP_CALL ? instruction->callee : instruction->via;
    const Method *method = used ? used->method : NULL;
    if (method && method_is_of_view(method) && (instruction->op == OP_CALL || resident_of(instruction, "data")) &&
        !text_equal(method->name, "get_Item") && !text_equal(method->name, "set_Item"))
      return true;
  }
  return false;
}

/* Other kernels may call the method too, so the loops are distributed in a copy. */
static void distribute_loops(EntryPoint *entry) {
  Function *method = entry->function;
  const Program *program = method->program;
  bool outlines =
      program->target.is_gpu && entry->mode != HYB_MODE_BLOCKS && program_is_tuned(program) && !method->is_library;
  if (!loops_of(method).count && !(outlines && works_on_spans(method))) return;
  Function *kernel = entry->function = clone_declaration(method);
  kernel->entry = entry;
  FOR_EACH (parameter, method->parameters) clone_parameter(kernel, parameter);
  Builder builder = builder_at_end(kernel->blocks.items[0]);
  build_jump(&builder, clone_body(method, kernel, kernel->parameters.items).items[0]);
  pipeline_optimise(kernel);
  if (outlines) serial_loops_outline(kernel);
  InstructionList loops = loops_of(kernel);
  FOR_EACH (loop, loops) loop->flags |= FLAG_DISTRIBUTED | FLAG_RESETS_HEAP;
}

static bool is_serial_memory_in_loop(const Access *access) {
  return access->loop && place_is_made_outside_loops(access->place);
}

static bool serial_code_reads_writes(Arena *arena, const MemoryUse *use) {
  PlaceCover written = {0};
  FOR_EACH (access, use->accesses)
    if (access.is_write && place_is_host(access.place)) place_cover_add(arena, &written, access.place);
  FOR_EACH (access, use->accesses)
    if (!access.loop && place_cover_overlaps(&written, access.place)) return true;
  return false;
}

/* Every thread can repeat the code around the loop if that code changes nothing outside itself and does not depend on
 * what the loop changes. An object that the host gets must be one, not one for each thread. */
static bool can_repeat_serial_code(Arena *arena, const MemoryUse *use) {
  if (use->has_serial_output || use->has_serial_heap) return false;
  OriginList returned = escapes_to_host(arena, use);
  FOR_EACH (origin, returned)
    if (!origin->loop) return false;
  FOR_EACH (access, use->accesses)
    if (access.is_write && (is_serial_memory_in_loop(&access) || (place_is_host(access.place) && !access.loop)))
      return false;
  return !serial_code_reads_writes(arena, use);
}

static bool may_fault_from(const Instruction *first) {
  for (const Instruction *instruction = first; instruction; instruction = instruction->next)
    if (instruction_effects(instruction) & EFFECT_FAULTS) return true;
  return false;
}

/* Without a join, a thread that is through with the loop could report its fault ahead of the one that .NET throws. */
static bool may_hide_fault(Arena *arena, const Instruction *loop) {
  if (!(instruction_effects(loop) & EFFECT_FAULTS)) return false;
  if (may_fault_from(loop->next)) return true;
  Map seen = {0};
  BlockList later = {0};
  LIST_PUSH(arena, later, loop->block);
  FOR_EACH (block, later) {
    FOR_EACH (successor, block->successors) {
      if (!map_add_pair(arena, &seen, successor, NULL)) continue;
      if (may_fault_from(successor->first)) return true;
      LIST_PUSH(arena, later, successor);
    }
  }
  return false;
}

/* For a kernel that uses no blocks. */
static HybMode choose_mode(Arena *arena, const Function *kernel, InstructionList loops, const MemoryUse *use) {
  if (!loops.count && kernel->effects & EFFECT_FOREIGN)
    report_in(kernel, kernel->position, DIAGNOSTIC_RUNS_ONCE,
              "'%s' runs on one thread, and so does the function from a header that it calls", kernel->name);
  if (!loops.count) return HYB_MODE_SINGLE;
  bool runs_once = loops.count == 1 && !block_may_repeat(loops.items[0]->block);
  bool is_flat = runs_once && can_repeat_serial_code(arena, use) && !may_hide_fault(arena, loops.items[0]);
  return is_flat ? HYB_MODE_FLAT : HYB_MODE_STAGED;
}

/* One GPU thread cannot see another's stack. */
static void share_with_loops(const Origin *origin) {
  Instruction *storage = origin->instruction;
  storage_move_to_heap(origin->function, storage);
  if (storage->op == OP_NEW_ARRAY && origin->function->program->target.is_gpu) storage->flags |= FLAG_FOR_LOOPS;
}

static void plan_lifetimes(Arena *arena, EntryPoint *entry, const MemoryUse *use, InstructionList loops) {
  Program *program = entry->function->program;
  OriginList spared = escapes_from_iterations(arena, use), returned = escapes_stored_or_thrown(arena, use);
  FOR_EACH (origin, spared) {
    origin->instruction->flags |= FLAG_ESCAPES;
    FOR_EACH (loop, loops)
      if (loop == origin->loop) loop->flags |= FLAG_ESCAPES;
  }
  if (returned.count) entry->traits |= HYB_TRAIT_LEAVES_OBJECTS;
  FOR_EACH (origin, returned) map_add_pair(program->arena, &program->escaping_classes, origin->instruction->type, NULL);
  FOR_EACH (escape, use->escapes) {
    Type *type = escape.stored->instruction->type;
    if (escape.is_dangling && type_is_nullable_reference(type))
      unsupported_add(escape.function, OP_STORE, escape.position, DIAGNOSTIC_CONSTRUCT,
                      text_format(program->arena,
                                  "this gives the host the bare address of a '%s' that the kernel made, which ends "
                                  "with the launch",
                                  type_display_name(type)));
  }
}

static void report_hidden_loops(EntryPoint *entry, const MemoryUse *use) {
  FOR_EACH (loop, use->hidden_loops) {
    const Function *function = loop->block->function;
    const char *cause = "this loop is reached through recursion, a virtual call or a delegate";
    if (entry->mode == HYB_MODE_BLOCKS)
      block_kernel_refuse_loop(entry, loop,
                               text_format(function->arena, "%s, so every thread would run all of it", cause));
    else
      report_in(function, loop->position, DIAGNOSTIC_SEQUENTIAL_LOOP, "%s, so it runs sequentially", cause);
  }
}

static void plan_entry_point(EntryPoint *entry) {
  Arena *scratch = arena_open_scratch(entry->function->arena);
  MemoryUse use = memory_analyse(scratch, entry->function);
  InstructionList loops = loops_of(entry->function);
  if (entry->mode != HYB_MODE_BLOCKS) entry->mode = choose_mode(scratch, entry->function, loops, &use);
  fences_restore(scratch, entry, &use);
  copies_plan(scratch, entry, &use);
  entry->uses =
      text_format(entry->function->arena, "%s%s", entry->host_locks, host_uses_list(scratch, entry->function, &use));
  followed_pointers_list(scratch, entry);
  static_constructors_list(scratch, entry);
  entry->traits = traits_of(entry);
  if (entry->block_variant && !entry_can_be_undone(scratch, entry)) entry->block_variant = 0;
  plan_lifetimes(scratch, entry, &use, loops);
  unmanaged_report(scratch, entry, &use);
  report_hidden_loops(entry, &use);
  loop_facts_answer(entry->function, LOOP_FACT_FREES_HEAP, true);
  if (entry->mode == HYB_MODE_BLOCKS) {
    shared_size_find(entry);
    joins_add(scratch, entry, &use, loops);
  }
  FOR_EACH (loop, loops)
    if (loop->integer == 2) entry->needs |= HYB_NEEDS_TWO_DIMENSIONS;
  if (entry->mode == HYB_MODE_STAGED) run_ahead_list_writes(entry, &use);
  FOR_EACH (access, use.accesses)
    if (entry->mode == HYB_MODE_STAGED && is_serial_memory_in_loop(&access)) share_with_loops(access.place->origin);
  arena_close_scratch(scratch);
}

static int needs_of(const EntryPoint *entry) {
  /* In another mode, these two are in cases of a dispatcher that only other kernels come to. */
  int effects = entry->function->effects & ~(entry->mode == HYB_MODE_BLOCKS ? 0 : EFFECT_BARRIER | EFFECT_SHARED);
  return (effects & EFFECT_BARRIER ? HYB_NEEDS_BARRIERS : 0) | (effects & EFFECT_SHARED ? HYB_NEEDS_SHARED : 0) |
         (effects & EFFECT_HEAP ? HYB_NEEDS_HEAP : 0) | (effects & EFFECT_RECURSION ? HYB_NEEDS_STACK : 0) |
         (effects & EFFECT_OUTPUT ? HYB_NEEDS_OUTPUT : 0);
}

static void settle_loop_sharing(Function *function) {
  const EntryPoint *entry = function->entry;
  if (!entry) loop_facts_answer(function, LOOP_FACT_FREES_HEAP, false);
  LoopSharing sharing = !entry                           ? LOOP_SHARING_NONE
                        : entry->mode == HYB_MODE_BLOCKS ? LOOP_SHARING_GRID
                                                         : LOOP_SHARING_JOINED;
  if (loop_facts_answer(function, LOOP_FACT_SHARING, sharing)) pipeline_optimise(function);
}

void plan_launches(Program *program) {
  FOR_EACH (entry, program->entry_points) distribute_loops(entry);
  world_list_reached(program);
  FOR_EACH (function, program->reached) settle_loop_sharing(function);
  world_list_reached(program);
  effects_solve(program);
  locks_plan(program);
  publication_order(program);
  FOR_EACH (function, program->reached) function_find_loops(function);
  fences_relax_all(program);
  FOR_EACH (entry, program->entry_points) plan_entry_point(entry);
  effects_solve(program);
  FOR_EACH (entry, program->entry_points) entry->needs |= needs_of(entry);
}

static void remark(const EntryPoint *entry, const Position *position, DiagnosticCode code, const char *text) {
  const Program *program = entry->function->program;
  if (!program->options.reports_loops || entry->method->owner->assembly->is_library) return;
  diagnostics_report(program->universe->diagnostics, code, position ? position : entry->function->position,
                     text_format(program->arena, "%s: %s", program->universe->flavor, text), NULL);
}

static void remark_time_loops(const EntryPoint *entry) {
  function_find_loops(entry->function);
  FOR_EACH_BLOCK (header, entry->function) {
    if (!block_starts_time_loop(header)) continue;
    const Instruction *join = NULL;
    FOR_EACH_IN_FUNCTION (instruction, entry->function)
      if (instruction_is_intrinsic(instruction, INTRINSIC_JOIN_STAGES) && block_is_in_loop(instruction->block, header))
        join = instruction;
    if (join)
      remark(entry, join->position, DIAGNOSTIC_NOT_TUNED,
             "parallel loops are not queued past this code, since it may use what they use");
    else
      remark(entry, header->last->position, DIAGNOSTIC_TUNED, "the parallel loops in this loop are queued ahead");
  }
}

void plan_stages(Program *program) {
  FOR_EACH (entry, program->entry_points) {
    if (entry->mode != HYB_MODE_STAGED || !program->target.is_gpu) continue;
    /* A debugger is to show the method and its locals as they are written. */
    bool is_debuggable = program->options.is_debuggable;
    run_ahead_add_joins(entry, is_debuggable);
    if (!is_debuggable && !resumption_add(entry->function)) {
      remark(entry, NULL, DIAGNOSTIC_NOT_TUNED,
             "this kernel cannot give way to a display's watchdog, since its locals take more than 64 KiB");
      /* Nor does it have the checks that end a time loop after a fault. */
      run_ahead_add_joins(entry, true);
    }
    verify_function(entry->function, "planning stages");
    remark_time_loops(entry);
  }
}

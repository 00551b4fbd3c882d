#include "world/block_kernels.h"

#include "analysis/call_graph.h"
#include "analysis/effects.h"
#include "ir/builder.h"
#include "passes/clone.h"
#include "passes/pipeline.h"
#include "types/universe.h"
#include "world/block_use.h"
#include "world/closing.h"
#include "world/report.h"
#include "world/unsupported.h"

static void fault_before(Instruction *use) {
  Builder builder = builder_before(use);
  Instruction *check =
      build_draft(&builder, OP_CHECK, NULL, build_constant(&builder, builder.universe->boolean, 0), NULL);
  check->integer = HYB_FAULT_NEEDS_BLOCKS;
  build_finish(&builder, check);
}

/* A copy in which each use of a block feature is a fault. Block kernels share the original, and pay nothing. */
static Function *without_blocks(Map *copies, Function *source) {
  if (!(source->effects & BLOCK_EFFECTS)) return source;
  Function **known = (Function **)map_place_pair(source->arena, copies, source, NULL);
  if (*known) return *known;
  Function *copy = *known = clone_declaration(source);
  copy->kind = source->kind;
  copy->state = FUNCTION_PREPARING; /* it may call itself */
  FOR_EACH (parameter, source->parameters) clone_parameter(copy, parameter);
  Builder builder = builder_at_end(copy->blocks.items[0]);
  builder.position = source->position;
  build_jump(&builder, clone_body(source, copy, copy->parameters.items).items[0]);
  if (copy->drops_index) fault_before(copy->blocks.items[0]->first);
  copy->drops_index = false;
  FOR_EACH_IN_FUNCTION (instruction, copy) {
    if (instruction_is_call(instruction)) instruction->callee = without_blocks(copies, instruction->callee);
    if (!instruction_uses_blocks(instruction)) continue;
    fault_before(instruction);
    instruction_replace(instruction, build_constant(&builder, instruction->type, 0));
  }
  function_find_users(copy);
  pipeline_optimise(copy);
  return copy;
}

/* Where a kernel hands work to a header, that may count on every thread, and could not be undone. */
static bool needs_variant(const EntryPoint *entry, BlockUse use) {
  return use.can_be_avoided && !(entry->function->effects & EFFECT_FOREIGN);
}

void block_kernels_find(Program *program) {
  effects_solve(program);
  Map copies = {0};
  for (int i = 0, count = program->entry_points.count; i < count; i++) {
    EntryPoint *entry = program->entry_points.items[i];
    BlockUse use = block_use_of(entry->function);
    if (!use.position) continue;
    EntryPoint *blocks = entry;
    if (needs_variant(entry, use)) {
      blocks = NEW(program->arena, EntryPoint);
      *blocks = *entry;
      blocks->is_block_variant = true;
      entry->function = without_blocks(&copies, entry->function);
      entry->block_variant = program->entry_points.count;
      LIST_PUSH(program->arena, program->entry_points, blocks);
    }
    blocks->mode = HYB_MODE_BLOCKS;
    blocks->block_use = use.position;
    if (blocks->has_result)
      block_kernel_refuse(blocks, blocks->function, blocks->function->position, DIAGNOSTIC_SIGNATURE,
                          "each thread would return a value of its own");
  }
  if (copies.count) world_list_reached(program);
}

static const char *with_cause(const EntryPoint *entry, const char *message) {
  Arena *arena = entry->function->arena;
  return text_format(arena, "%s, in a kernel that runs on every thread because of %s", message,
                     position_text(arena, entry->block_use));
}

void block_kernel_refuse(EntryPoint *entry, const Function *function, const Position *position, DiagnosticCode code,
                         const char *message) {
  const char *cause = position_text(function->arena, entry->block_use);
  if (!entry->is_block_variant) {
    report_in(function, position, code, "%s", with_cause(entry, message));
  } else if (!entry->refusal) {
    entry->refusal = text_format(function->arena, "The kernel runs on every thread because of %s, and %s (%s).", cause,
                                 message, diagnostic_table[code].code);
    entry->refusal_position = position;
  }
}

static bool only_block_kernels_reach(const Function *function) {
  Arena *scratch = arena_open_scratch(function->arena);
  bool is_shared = false;
  FOR_EACH (entry, function->program->entry_points) {
    FunctionList reached =
        entry->mode == HYB_MODE_BLOCKS ? (FunctionList){0} : call_graph_from(scratch, entry->function);
    FOR_EACH (other, reached) is_shared |= other == function;
  }
  arena_close_scratch(scratch);
  return !is_shared;
}

void block_kernel_refuse_loop(EntryPoint *entry, const Instruction *loop, const char *message) {
  const Function *function = loop->block->function;
  if (entry->is_block_variant || !only_block_kernels_reach(function))
    block_kernel_refuse(entry, function, loop->position, DIAGNOSTIC_HIDDEN_LOOP, message);
  else
    unsupported_add(function, loop->op, loop->position, DIAGNOSTIC_HIDDEN_LOOP, with_cause(entry, message));
}

void block_kernels_drop_refused(Program *program) {
  bool has_dropped = false;
  FOR_EACH (entry, program->entry_points) {
    if (!entry->refusal) continue;
    Function *kernel = clone_declaration(entry->function);
    FOR_EACH (parameter, entry->function->parameters) clone_parameter(kernel, parameter);
    Builder builder = builder_at_end(kernel->blocks.items[0]);
    builder.position = entry->refusal_position;
    Instruction *throw = build(&builder, OP_THROW, NULL, NULL, NULL);
    throw->subject = universe_core_type(program->universe, "System.NotSupportedException");
    throw->text = entry->refusal;
    kernel->state = FUNCTION_READY;
    entry->function = kernel;
    entry->needs = 0;
    entry->shared_steps.count = 0;
    has_dropped = true;
  }
  if (!has_dropped) return;
  world_list_reached(program);
  effects_solve(program);
}

#include "world/block_kernels.h"

#include "analysis/effects.h"
#include "ir/builder.h"
#include "passes/clone.h"
#include "types/universe.h"
#include "world/block_use.h"
#include "world/closing.h"
#include "world/report.h"

static void guard_cases(Function *dispatcher) {
  FOR_EACH_IN_FUNCTION (call, dispatcher) {
    if (!instruction_is_call(call) || !block_use_is_direct(call->callee)) continue;
    Builder builder = builder_before(call);
    builder.position = call->callee->position;
    build_native(&builder, "hyb::require_blocks", EFFECT_THREAD | EFFECT_FAULTS, NULL, NULL, NULL);
  }
}

void block_kernels_find(Program *program) {
  effects_solve(program);
  int count = program->entry_points.count;
  for (int i = 0; i < count; i++) {
    EntryPoint *entry = program->entry_points.items[i];
    BlockUse use = block_use_of(entry->function);
    if (use == BLOCK_USE_OWN) entry->mode = HYB_MODE_BLOCKS;
    if (use != BLOCK_USE_POSSIBLE) continue;
    EntryPoint *variant = NEW(program->arena, EntryPoint);
    *variant = *entry;
    variant->mode = HYB_MODE_BLOCKS;
    variant->is_block_variant = true;
    entry->block_variant = program->entry_points.count;
    LIST_PUSH(program->arena, program->entry_points, variant);
  }
  if (count == program->entry_points.count) return;
  FOR_EACH (function, program->reached)
    if (function->kind == FUNCTION_VIRTUAL || function->kind == FUNCTION_INVOKE) guard_cases(function);
}

void block_kernel_refuse(EntryPoint *entry, const Function *function, const Position *position, DiagnosticCode code,
                         const char *message) {
  if (!entry->is_block_variant) {
    report_in(function, position, code, "%s", message);
  } else if (!entry->refusal) {
    entry->refusal = text_format(function->arena, "The kernel came to code that reads a thread index, and %s (%s).",
                                 message, diagnostic_table[code].code);
    entry->refusal_position = position;
  }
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

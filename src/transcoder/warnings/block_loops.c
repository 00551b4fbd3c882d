/* block_loops.c: what goes wrong around the parallel loops of a block kernel, whose method every thread runs. */
#include "warnings/warnings.h"

#include "analysis/addresses.h"
#include "analysis/uniformity.h"
#include "warnings/thread_strides.h"
#include "world/block_kernels.h"

static bool differs_in_grid(const Instruction *instruction) {
  return instruction_tells_threads_apart(instruction, ACROSS_GRID);
}

static bool is_for_some_threads(CallContext *context, const Uniformity *uniformity, const Instruction *instruction) {
  const Instruction *branch = uniformity_divergence(uniformity, instruction->block);
  return branch && branch->operands.count && !stride_is_uniform(thread_stride_of(context, OPERAND(branch, 0)));
}

/* Each index belongs to one thread of the grid, so it is lost if that thread is elsewhere. */
static void check_loop(EntryPoint *entry, CallContext *context, const Uniformity *uniformity, const Instruction *loop) {
  const char *problem =
      is_for_some_threads(context, uniformity, loop) ? "only some threads may come to this loop" : NULL;
  for (int i = 0; i < instruction_first_argument(loop); i++)
    if (!stride_is_uniform(thread_stride_of(context, OPERAND(loop, i))))
      problem = "the bounds of this loop depend on the thread";
  if (problem)
    block_kernel_refuse(entry, entry->function, loop->position, DIAGNOSTIC_BLOCK_LOOP,
                        text_format(entry->function->arena, "%s, so some of its iterations would not run", problem));
}

static bool is_computed_from(const Instruction *value, const Instruction *address, int depth) {
  if (value->op == OP_LOAD) return addresses_are_alike(OPERAND(value, 0), address);
  if (depth == 0 || !(instruction_is_arithmetic(value) || value->op == OP_CONVERT)) return false;
  FOR_EACH (operand, value->operands)
    if (is_computed_from(operand, address, depth - 1)) return true;
  return false;
}

static bool is_host_memory(const CallContext *context, Instruction *address) {
  Instruction *root = instruction_address_root(address);
  if (root->op == OP_LOAD) return is_host_memory(context, OPERAND(root, 0));
  if (root->op != OP_PARAMETER) return root->op == OP_STATIC;
  return !context->call || is_host_memory(context->caller, OPERAND(context->call, root->integer));
}

/* `steps[0]++` beside a loop is meant to happen once. */
static void check_updates(EntryPoint *entry, CallContext *context, UniformityAnalysis *analysis,
                          const Uniformity *uniformity) {
  enum { MOST_OPERATIONS = 6 };
  FOR_EACH_IN_FUNCTION (instruction, context->function) {
    if (!(instruction_effects(instruction) & EFFECT_WRITES) || uniformity_divergence(uniformity, instruction->block))
      continue;
    CallContext *callee = instruction->op == OP_CALL ? context_of_call(context, instruction) : NULL;
    if (callee) check_updates(entry, callee, analysis, uniformity_of_callee(analysis, uniformity, instruction));
    if (instruction->op != OP_STORE) continue;
    Instruction *address = OPERAND(instruction, 0);
    if (!uniformity_operand_varies(uniformity, instruction, 0) && is_host_memory(context, address) &&
        is_computed_from(OPERAND(instruction, 1), address, MOST_OPERATIONS))
      block_kernel_refuse(entry, context->function, context_position(context, instruction), DIAGNOSTIC_BLOCK_LOOP,
                          "every thread would make this update of the same variable");
  }
}

void block_loops_check(EntryPoint *entry) {
  Function *kernel = entry->function;
  if (entry->mode != HYB_MODE_BLOCKS || !kernel->entry) return;
  UniformityAnalysis analysis = {.is_seed = differs_in_grid};
  const Uniformity *uniformity = uniformity_of(&analysis, kernel, NULL);
  CallContext *context = context_of_kernel(kernel, ACROSS_GRID);
  FOR_EACH_IN_FUNCTION (loop, kernel)
    if (loop->op == OP_PARALLEL_FOR) check_loop(entry, context, uniformity, loop);
  check_updates(entry, context, &analysis, uniformity);
}

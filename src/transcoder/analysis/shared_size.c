#include "analysis/shared_size.h"

#include "analysis/size_program.h"
#include "ir/graph.h"
#include "types/layout.h"

/* total = (total + alignment - 1) / alignment * alignment + count * size */
static bool add_allocation(SizeProgram *total, const CallChain *chain, const Instruction *allocation) {
  const Layout *layout = type_layout(allocation->type->element);
  const HybSizeStep align[] = {{HYB_SIZE_CONSTANT, layout->access_alignment - 1}, {HYB_SIZE_ADD, 0},
                               {HYB_SIZE_CONSTANT, layout->access_alignment},     {HYB_SIZE_DIVIDE, 0},
                               {HYB_SIZE_CONSTANT, layout->access_alignment},     {HYB_SIZE_MULTIPLY, 0}};
  for (int i = 0; i < COUNT_OF(align); i++)
    size_program_add_step(total, (HybSizeOperation)align[i].operation, align[i].operand);
  return size_program_add_value(total, chain, OPERAND(allocation, 0)) &&
         size_program_add_step(total, HYB_SIZE_CONSTANT, layout->size) &&
         size_program_add_step(total, HYB_SIZE_MULTIPLY, 0) && size_program_add_step(total, HYB_SIZE_ADD, 0);
}

static bool add_function(SizeProgram *total, const CallChain *chain, const Function *function) {
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (!(instruction_effects(instruction) & EFFECT_SHARED)) continue;
    if (function->is_recursive || block_may_repeat(instruction->block) || instruction->op == OP_PARALLEL_FOR)
      return false;
    bool is_known = instruction->op == OP_CALL
                        ? add_function(total, &(CallChain){instruction, chain}, instruction->callee)
                        : add_allocation(total, chain, instruction);
    if (!is_known) return false;
  }
  return true;
}

void shared_size_find(EntryPoint *entry) {
  if (!(entry->function->effects & EFFECT_SHARED)) return;
  SizeProgram total = {.arena = entry->function->arena};
  size_program_add_step(&total, HYB_SIZE_CONSTANT, 0);
  if (add_function(&total, NULL, entry->function)) entry->shared_steps = total.steps;
}

#include "analysis/traits.h"

#include "types/types.h"

static int traits_of_instruction(const Function *function, const Instruction *instruction) {
  /* .NET's own code does so only to align an address that it was given. */
  if (instruction->op == OP_CONVERT && !function->is_library && type_is_address(instruction->type) &&
      type_is_scalar(OPERAND(instruction, 0)->type))
    return HYB_TRAIT_USES_ADDRESSES;
  if (instruction->op != OP_NATIVE) return 0;
  if (instruction_is_intrinsic(instruction, INTRINSIC_IS_CANCELLED)) return HYB_TRAIT_POLLS_TOKENS;
  if (instruction_is_foreign(instruction) && !instruction->subject->assembly->is_library) return HYB_TRAIT_CALLS_NATIVE;
  return instruction_effects(instruction) & EFFECT_INDEX ? HYB_TRAIT_COOPERATES : 0;
}

static int traits_of_function(const Function *function, Map *visited) {
  if (!map_add_pair(function->arena, visited, function, NULL)) return 0;
  int traits = 0;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    traits |= traits_of_instruction(function, instruction);
    if (instruction_is_call(instruction)) traits |= traits_of_function(instruction->callee, visited);
  }
  return traits;
}

int traits_of(const EntryPoint *entry) {
  int traits = traits_of_function(entry->function, &(Map){0});
  if (entry->function->effects & (EFFECT_BARRIER | EFFECT_SHARED | EFFECT_LOOP)) traits |= HYB_TRAIT_COOPERATES;
  if (entry->is_cancellable) traits |= HYB_TRAIT_CAN_STOP;
  if (entry->is_block_variant) traits |= HYB_TRAIT_IS_BLOCK_VARIANT;
  /* A launch of it may turn into one on every thread. */
  if (entry->block_variant) return traits | HYB_TRAIT_COOPERATES;
  return entry->mode == HYB_MODE_BLOCKS ? traits : traits & ~HYB_TRAIT_COOPERATES;
}

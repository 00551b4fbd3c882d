/* simplify.c: folding and dead code. */
#include "passes/passes.h"

#include "ir/fold.h"
#include "ir/graph.h"

static Instruction *only_operand(Instruction *phi) {
  Instruction *only = NULL;
  FOR_EACH (operand, phi->operands) {
    if (operand == phi || (only && instructions_are_same(only, operand))) continue;
    if (only) return NULL;
    only = operand;
  }
  return only;
}

typedef struct {
  Arena *arena;
  Map last;
} DominatingChecks;

/* The last check of each kind and operands. Blocks are visited down the dominator tree, so no other can dominate. */
static Instruction **last_check(DominatingChecks *checks, Opcode op, Instruction *first, const Instruction *second) {
  bool is_constant = second && second->op == OP_CONSTANT;
  const uintptr_t key[] = {(uintptr_t)op * 2 + is_constant, (uintptr_t)instruction_strip_casts(first),
                           is_constant ? (uintptr_t)second->integer : (uintptr_t)second};
  return (Instruction **)map_place(checks->arena, &checks->last, key, sizeof key);
}

static bool record_check(DominatingChecks *checks, Instruction *check, Opcode op, const Instruction *second) {
  Instruction **last = last_check(checks, op, OPERAND(check, 0), second);
  if (*last && block_dominates((*last)->block, check->block)) return true;
  *last = check;
  return false;
}

static bool is_repeated_check(DominatingChecks *checks, Instruction *check) {
  if (!opcode_is(check->op, CLASS_OPERAND_CHECK)) return false;
  if (record_check(checks, check, check->op, check->operands.count > 1 ? OPERAND(check, 1) : NULL)) return true;
  if (check->op == OP_CHECK_INDEX) record_check(checks, check, OP_CHECK_NULL, NULL);
  return false;
}

static bool fold_block(Block *block, DominatingChecks *checks) {
  bool changed = false;
  FOR_EACH_INSTRUCTION (instruction, block) {
    instruction_resolve_operands(instruction);
    Builder builder = builder_before(instruction);
    Instruction *folded =
        instruction->op == OP_PHI ? only_operand(instruction) : fold_instruction(&builder, instruction);
    if (folded)
      instruction_replace(instruction, instruction_resolve(folded));
    else if (is_repeated_check(checks, instruction))
      instruction_remove(instruction);
    else
      continue;
    changed = true;
  }
  FOR_EACH (child, block->dominated) changed |= fold_block(child, checks);
  return changed;
}

bool fold_instructions(Function *function) {
  function_find_dominators(function);
  DominatingChecks checks = {.arena = arena_open_scratch(function->arena)};
  bool changed = fold_block(function->blocks.items[0], &checks);
  arena_close_scratch(checks.arena);
  return changed;
}

static bool must_stay(const Instruction *instruction) {
  if (instruction->op == OP_NEW_OBJECT) return false;
  return instruction_is_terminator(instruction) || instruction_effects(instruction) & EFFECTS_OBSERVABLE;
}

static void mark_live(Instruction *instruction) {
  if (instruction_is_floating(instruction) || instruction->scratch) return;
  instruction->scratch = instruction;
  FOR_EACH (operand, instruction->operands) mark_live(operand);
}

bool remove_dead_code(Function *function) {
  FOR_EACH_IN_FUNCTION (instruction, function) {
    instruction_resolve_operands(instruction);
    instruction->scratch = NULL;
  }
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (must_stay(instruction)) mark_live(instruction);
  bool changed = false;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    if (instruction->scratch) continue;
    if (instruction_effects(instruction) & EFFECT_INDEX) function->drops_index = true;
    instruction_remove(instruction);
    changed = true;
  }
  return changed;
}

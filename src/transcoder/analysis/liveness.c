#include "analysis/liveness.h"

#include <string.h>

struct Liveness {
  Arena *arena;
  int words;            /* of one set, which has a bit for each id */
  uint64_t *at_start;   /* a set for each block, without its phis */
  Instruction **values; /* by id */
  Map answers;
};

static uint64_t bit_of(const Instruction *value) {
  return (uint64_t)1 << value->id % 64;
}

static void mark_live(Liveness *liveness, uint64_t *set, Instruction *value) {
  if (instruction_is_floating(value) && value->op != OP_PARAMETER && value->op != OP_SLOT) return;
  liveness->values[value->id] = value;
  set[value->id / 64] |= bit_of(value);
}

static void mark_dead(uint64_t *set, const Instruction *value) {
  set[value->id / 64] &= ~bit_of(value);
}

static uint64_t *set_at_start(const Liveness *liveness, const Block *block) {
  return liveness->at_start + (size_t)block->index * (size_t)liveness->words;
}

static void find_before(Liveness *liveness, uint64_t *set, const Instruction *place) {
  const Block *block = place->block;
  memset(set, 0, sizeof *set * (size_t)liveness->words);
  FOR_EACH (successor, block->successors) {
    for (int i = 0; i < liveness->words; i++) set[i] |= set_at_start(liveness, successor)[i];
    for (const Instruction *phi = successor->first; phi->op == OP_PHI; phi = phi->next)
      mark_live(liveness, set, OPERAND(phi, block_predecessor_index(successor, block)));
  }
  for (const Instruction *instruction = block->last; instruction != place->previous;
       instruction = instruction->previous) {
    mark_dead(set, instruction);
    if (instruction->op == OP_PHI) continue;
    FOR_EACH (operand, instruction->operands) mark_live(liveness, set, operand);
    if (instruction->op == OP_STORE && OPERAND(instruction, 0)->op == OP_SLOT) mark_dead(set, OPERAND(instruction, 0));
  }
}

Liveness *liveness_of(Arena *arena, const Function *function) {
  Liveness *liveness = NEW(arena, Liveness);
  int words = function->id_limit / 64 + 1;
  *liveness = (Liveness){.arena = arena,
                         .words = words,
                         .at_start = NEW_ARRAY(arena, uint64_t, words * function->blocks.count),
                         .values = NEW_ARRAY(arena, Instruction *, function->id_limit)};
  uint64_t *set = NEW_ARRAY(arena, uint64_t, words);
  size_t bytes = sizeof *set * (size_t)words;
  for (bool changed = true; changed;) {
    changed = false;
    for (int i = function->blocks.count - 1; i >= 0; i--) {
      const Block *block = function->blocks.items[i];
      find_before(liveness, set, block->first);
      changed |= memcmp(set_at_start(liveness, block), set, bytes) != 0;
      memcpy(set_at_start(liveness, block), set, bytes);
    }
  }
  return liveness;
}

InstructionList liveness_before(Liveness *liveness, const Instruction *instruction) {
  Arena *arena = liveness->arena;
  InstructionList **answer = (InstructionList **)map_place_pair(arena, &liveness->answers, instruction, NULL);
  if (*answer) return **answer;
  uint64_t *set = NEW_ARRAY(arena, uint64_t, liveness->words);
  find_before(liveness, set, instruction);
  InstructionList *live = *answer = NEW(arena, InstructionList);
  for (int id = 0; id < instruction->block->function->id_limit; id++)
    if (set[id / 64] >> id % 64 & 1) LIST_PUSH(arena, *live, liveness->values[id]);
  return *live;
}

#include "loops/facts.h"

#include "ir/exceptions.h"
#include "ir/graph.h"
#include "types/types.h"

#include <hybridizer/fault.h>

enum { MOST_FACTS = 64, MOST_ROOT_DEPTH = 8, ROOT_BITS = 64 };

static void add_fact(Prover *prover, FactList *facts, Fact fact) {
  Instruction *condition = fact.condition;
  if (condition->op == OP_NOT) {
    add_fact(prover, facts, (Fact){OPERAND(condition, 0), !fact.holds, fact.is_check});
  } else if (condition->op == (fact.holds ? OP_AND : OP_OR)) {
    FOR_EACH (operand, condition->operands) add_fact(prover, facts, (Fact){operand, fact.holds, fact.is_check});
  } else if (facts->count < MOST_FACTS) {
    LIST_PUSH(prover->nest->arena, *facts, fact);
  }
}

static FactList extend(Prover *prover, FactList facts, Fact fact) {
  facts.capacity = facts.count; /* so that the first addition copies them */
  add_fact(prover, &facts, fact);
  return facts;
}

FactList facts_with(Prover *prover, FactList facts, Instruction *condition, bool holds) {
  return extend(prover, facts, (Fact){condition, holds, false});
}

/* A loop's header is also entered from its own blocks. */
static bool is_entered_only_from(const Block *block, const Block *from) {
  FOR_EACH (predecessor, block->predecessors)
    if (predecessor != from && !block_dominates(block, predecessor)) return false;
  return true;
}

FactList facts_at(Prover *prover, Block *block) {
  if (!block->dominator || !nest_has_block(prover->nest, block->dominator)) return (FactList){0};
  FactList **known = (FactList **)map_place_pair(prover->nest->arena, &prover->facts, block, NULL);
  if (*known) return **known;
  Block *from = block->dominator;
  FactList facts = facts_at(prover, from);
  if (from->last->op == OP_BRANCH && is_entered_only_from(block, from)) {
    bool holds = SUCCESSOR(from, 0) == block;
    const Block *other = SUCCESSOR(from, holds);
    facts = extend(prover, facts, (Fact){OPERAND(from->last, 0), holds, block_faults(other) || block_raises(other)});
  }
  *known = NEW(prover->nest->arena, FactList);
  return **known = facts;
}

bool check_is_of_index(const Instruction *check) {
  return check->op == OP_CHECK && check->integer == HYB_FAULT_INDEX;
}

FactList facts_after_checks(Prover *prover, Instruction *instruction) {
  FactList facts = facts_at(prover, instruction->block);
  for (const Block *block = instruction->block; block && nest_has_block(prover->nest, block);
       block = block->dominator) {
    for (const Instruction *check = block->first; check && check != instruction; check = check->next)
      if (check_is_of_index(check)) facts = extend(prover, facts, (Fact){OPERAND(check, 0), true, true});
  }
  return facts;
}

/* A bit for each of the varying things that a value is computed from. A clamp is there to hide what it is given. */
static uint64_t roots_of(Nest *nest, Instruction *value, int depth) {
  if (nest_is_invariant(nest, value)) return 0;
  if (!opcode_is(value->op, CLASS_COMPUTATION) || value->op == OP_SELECT || depth == MOST_ROOT_DEPTH) {
    uint64_t **bit = (uint64_t **)map_place_pair(nest->arena, &nest->root_bits, value, NULL);
    if (!*bit) {
      *bit = NEW(nest->arena, uint64_t);
      **bit = UINT64_C(1) << nest->root_bits.count % ROOT_BITS;
    }
    return **bit;
  }
  uint64_t roots = 0;
  FOR_EACH (operand, value->operands) roots |= roots_of(nest, operand, depth + 1);
  return roots;
}

/* Where a flag, a mode or a test for null says no, the arguments for that case may be missing. */
static bool is_option(Nest *nest, Fact fact) {
  Instruction *condition = fact.condition;
  bool is_limit = instruction_is_comparison(condition) && type_is_scalar(OPERAND(condition, 0)->type) &&
                  condition->op != (fact.holds ? OP_EQUAL : OP_NOT_EQUAL);
  return !is_limit && nest_is_invariant(nest, condition);
}

/* Such as `dx != 0 || dy != 0`. */
static bool excludes_one_point(Fact fact) {
  const Instruction *condition = fact.condition;
  bool excludes = condition->op == (fact.holds ? OP_OR : OP_AND);
  FOR_EACH (operand, condition->operands) excludes &= operand->op == (fact.holds ? OP_NOT_EQUAL : OP_EQUAL);
  return excludes;
}

/* A test of i - k hardly narrows k, since some i will let it pass. */
static bool may_narrow(Nest *nest, Fact fact, Instruction *value) {
  uint64_t tested = roots_of(nest, fact.condition, 0);
  return tested && !(tested & ~roots_of(nest, value, 0)) && !excludes_one_point(fact);
}

bool facts_are_covered(Prover *prover, Block *block, Instruction *value) {
  Nest *nest = prover->nest;
  while (value && value->op == OP_CONVERT) value = OPERAND(value, 0);
  bool is_computed = value && opcode_is(value->op, CLASS_COMPUTATION);
  FactList facts = facts_at(prover, block);
  FOR_EACH (fact, facts) {
    if (fact.is_check) continue;
    if (is_option(nest, fact)) return false;
    bool was_used = !is_computed;
    FOR_EACH (used, prover->used) was_used |= used == fact.condition;
    if (!was_used && may_narrow(nest, fact, value)) return false;
  }
  return true;
}

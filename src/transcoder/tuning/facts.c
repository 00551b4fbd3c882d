/* facts.c: what the branches on the way to a block say about a value. */
#include "tuning/ranges.h"

#include "types/types.h"

enum { MOST_FACTS = 64, MOST_ROOT_DEPTH = 8, ROOT_BITS = 64 };

static void add_fact(Prover *prover, FactList *facts, Fact fact) {
  Instruction *condition = fact.condition;
  if (condition->op == OP_NOT) {
    add_fact(prover, facts, (Fact){OPERAND(condition, 0), !fact.holds, fact.is_check});
  } else if (condition->op == (fact.holds ? OP_AND : OP_OR)) {
    FOR_EACH (operand, condition->operands) add_fact(prover, facts, (Fact){operand, fact.holds, fact.is_check});
  } else if (facts->count < MOST_FACTS) {
    LIST_PUSH(prover->region->arena, *facts, fact);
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

FactList facts_at(Prover *prover, Block *block) {
  if (!block->dominator || !region_has_block(prover->region, block->dominator)) return (FactList){0};
  FactList **known = (FactList **)map_place_pair(prover->region->arena, &prover->facts, block, NULL);
  if (*known) return **known;
  Block *from = block->dominator;
  FactList facts = facts_at(prover, from);
  if (block->predecessors.count == 1 && from->last->op == OP_BRANCH) {
    bool holds = SUCCESSOR(from, 0) == block;
    facts = extend(prover, facts, (Fact){OPERAND(from->last, 0), holds, block_faults(SUCCESSOR(from, holds))});
  }
  *known = NEW(prover->region->arena, FactList);
  return **known = facts;
}

/* How an operand of a comparison stands for the value: -1 if it does not, 0 if it equals it, or else the size of the
 * unsigned type that it was cast to, in which a negative value is large. */
static int relation_of(const Instruction *operand, const Instruction *value) {
  if (operand == value) return 0;
  if (operand->op != OP_CONVERT || !type_is_integer(OPERAND(operand, 0)->type)) return -1;
  Type *from = OPERAND(operand, 0)->type, *to = operand->type;
  int inner = relation_of(OPERAND(operand, 0), value), growth = type_scalar_size(to) - type_scalar_size(from);
  if (inner < 0 || growth < 0 || (type_is_unsigned(from) && !type_is_unsigned(to) && !growth)) return -1;
  return inner || type_is_unsigned(from) || !type_is_unsigned(to) ? inner : type_scalar_size(to);
}

static void narrow(Prover *prover, Range *range, Opcode op, Range other) {
  Terms *terms = &prover->terms;
  if (op == OP_LESS || op == OP_LESS_EQUAL || op == OP_EQUAL) {
    range->high = linear_combine(terms, TERM_LEAST, range->high, linear_plus(other.high, -(op == OP_LESS)));
    range->is_loose &= other.is_loose;
  }
  if (op == OP_GREATER || op == OP_GREATER_EQUAL || op == OP_EQUAL)
    range->low = linear_combine(terms, TERM_GREATEST, range->low, linear_plus(other.low, op == OP_GREATER));
}

static bool apply(Prover *prover, Range *range, Opcode op, int relation, Range other) {
  if (!other.is_known) return false;
  if (relation) {
    Linear limit = linear_constant(INT64_MAX >> (64 - 8 * relation));
    if ((op != OP_LESS && op != OP_LESS_EQUAL) || (relation < 8 && !prover_need(prover, other.high, limit)))
      return false;
    if (!range->is_known) *range = (Range){.high = other.high, .is_known = true, .is_loose = other.is_loose};
    narrow(prover, range, OP_GREATER_EQUAL, (Range){.low = linear_constant(0)});
  }
  if (!range->is_known) return false;
  if (op != OP_NOT_EQUAL) {
    narrow(prover, range, op, other);
    return linear_is_valid(range->low) && linear_is_valid(range->high);
  }
  if (!linear_equal(other.low, other.high)) return false;
  if (linear_equal(other.low, range->low))
    range->low = linear_plus(range->low, 1);
  else if (linear_equal(other.low, range->high))
    range->high = linear_plus(range->high, -1);
  else
    return false;
  return linear_is_valid(range->low) && linear_is_valid(range->high);
}

Range facts_refine(Prover *prover, Instruction *value, Range range, FactList facts) {
  static const Opcode mirrored[OPCODE_COUNT] = {[OP_EQUAL] = OP_EQUAL, OP_NOT_EQUAL, OP_GREATER,
                                                OP_GREATER_EQUAL,      OP_LESS,      OP_LESS_EQUAL};
  FOR_EACH (fact, facts) {
    Instruction *comparison = fact.condition;
    if (!instruction_is_comparison(comparison) || !type_is_integer(OPERAND(comparison, 0)->type) ||
        (fact.is_check && !prover->trusts_checks))
      continue;
    Opcode op = fact.holds ? comparison->op : opcode_opposite(comparison->op);
    for (int side = 0; side < 2; side++) {
      int relation = relation_of(OPERAND(comparison, side), value), mark = prover->needs.count;
      if (relation < 0) continue;
      /* Only earlier facts, since this one would lead back to the value. */
      Range other = range_of(prover, OPERAND(comparison, !side), (FactList){facts.items, fact_index, fact_index});
      Range refined = range;
      if (apply(prover, &refined, side ? mirrored[op] : op, relation, other)) {
        refined.may_have_wrapped = range.may_have_wrapped || range.is_loose || !range.is_known;
        range = refined;
        LIST_PUSH(prover->region->arena, prover->used, comparison);
      } else {
        prover->needs.count = mark;
      }
    }
  }
  return range;
}

/* A bit for each of the varying things that a value is computed from. */
static uint64_t roots_of(Region *region, Instruction *value, int depth) {
  if (region_is_invariant(region, value)) return 0;
  if (value->op < OP_ADD || value->op > OP_CONVERT || depth == MOST_ROOT_DEPTH) {
    uint64_t **bit = (uint64_t **)map_place_pair(region->arena, &region->root_bits, value, NULL);
    if (!*bit) {
      *bit = NEW(region->arena, uint64_t);
      **bit = UINT64_C(1) << region->root_bits.count % ROOT_BITS;
    }
    return **bit;
  }
  uint64_t roots = 0;
  FOR_EACH (operand, value->operands) roots |= roots_of(region, operand, depth + 1);
  return roots;
}

/* Where a flag, a mode or a test for null says no, the arguments for that case may be missing. */
static bool is_option(Region *region, Fact fact) {
  Instruction *condition = fact.condition;
  bool is_limit = instruction_is_comparison(condition) && type_is_scalar(OPERAND(condition, 0)->type) &&
                  condition->op != (fact.holds ? OP_EQUAL : OP_NOT_EQUAL);
  return !is_limit && region_is_invariant(region, condition);
}

bool facts_were_heeded(Prover *prover, Block *block, Instruction *value) {
  Region *region = prover->region;
  while (value && value->op == OP_CONVERT) value = OPERAND(value, 0);
  bool is_computed = value && value->op >= OP_ADD && value->op < OP_CONVERT;
  FactList facts = facts_at(prover, block);
  FOR_EACH (fact, facts) {
    if (fact.is_check) continue;
    if (is_option(region, fact)) return false;
    bool was_used = !is_computed;
    FOR_EACH (used, prover->used) was_used |= used == fact.condition;
    if (!was_used && roots_of(region, fact.condition, 0) & roots_of(region, value, 0)) return false;
  }
  return true;
}

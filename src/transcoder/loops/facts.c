/* facts.c: what the branches on the way to a block say about a value. */
#include "loops/ranges.h"

#include "ir/graph.h"
#include "types/types.h"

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
    facts = extend(prover, facts, (Fact){OPERAND(from->last, 0), holds, block_faults(SUCCESSOR(from, holds))});
  }
  *known = NEW(prover->nest->arena, FactList);
  return **known = facts;
}

/* How an operand of a comparison stands for a value. */
typedef struct {
  bool is_related;
  const Type *as_unsigned; /* if it was cast to such a type, in which a negative value is large; else it is equal */
} Relation;

static Relation relation_of(const Instruction *operand, const Instruction *value) {
  if (operand->op != OP_CONVERT || operand == value) return (Relation){.is_related = operand == value};
  const Type *from = OPERAND(operand, 0)->type, *to = operand->type;
  int growth = type_scalar_size(to) - type_scalar_size(from);
  bool gains_sign = type_is_unsigned(from) && !type_is_unsigned(to);
  if (!type_is_integer(from) || growth < 0 || (gains_sign && !growth)) return (Relation){0};
  Relation relation = relation_of(OPERAND(operand, 0), value);
  if (!relation.as_unsigned && !type_is_unsigned(from) && type_is_unsigned(to)) relation.as_unsigned = to;
  return relation;
}

/* Below the limit, the unsigned number has its highest bit clear, so the value was not negative. */
static bool rules_out_negatives(Prover *prover, const Type *as_unsigned, Range limit) {
  if (type_scalar_size(as_unsigned) == (int)sizeof(int64_t)) return true;
  return prover_need(prover, limit.high, linear_constant(range_of_type(as_unsigned).high.constant / 2));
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

static bool apply(Prover *prover, Range *range, Opcode op, Relation relation, Range other) {
  if (!other.is_known) return false;
  if (relation.as_unsigned) {
    if ((op != OP_LESS && op != OP_LESS_EQUAL) || !rules_out_negatives(prover, relation.as_unsigned, other))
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
  FOR_EACH (fact, facts) {
    Instruction *comparison = fact.condition;
    if (!instruction_is_comparison(comparison) || !type_is_integer(OPERAND(comparison, 0)->type) ||
        (fact.is_check && !prover->trusts_checks))
      continue;
    Opcode op = fact.holds ? comparison->op : opcode_opposite(comparison->op);
    for (int side = 0; side < 2; side++) {
      Relation relation = relation_of(OPERAND(comparison, side), value);
      if (!relation.is_related) continue;
      int mark = prover->needs.count;
      /* Only earlier facts, since this one would lead back to the value. */
      Range other = range_of(prover, OPERAND(comparison, !side), (FactList){facts.items, fact_index, fact_index});
      Range refined = range;
      if (apply(prover, &refined, side ? opcode_mirrored(op) : op, relation, other)) {
        refined.may_have_wrapped = range.may_have_wrapped || range.is_loose || !range.is_known;
        range = refined;
        LIST_PUSH(prover->nest->arena, prover->used, comparison);
      } else {
        prover->needs.count = mark;
      }
    }
  }
  return range;
}

/* A bit for each of the varying things that a value is computed from. */
static uint64_t roots_of(Nest *nest, Instruction *value, int depth) {
  if (nest_is_invariant(nest, value)) return 0;
  if (!opcode_is(value->op, CLASS_COMPUTATION) || depth == MOST_ROOT_DEPTH) {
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
    if (!was_used && roots_of(nest, fact.condition, 0) & roots_of(nest, value, 0)) return false;
  }
  return true;
}

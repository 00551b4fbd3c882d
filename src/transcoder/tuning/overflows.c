/* overflows.c: a checked sum has a way out of its loop at each term, which keeps loads from overlapping and lanes from
 * running together. Accepts a counted loop whose only effects are the checked additions of one line, as Enumerable.Sum
 * and Count leave it. They wrap around instead and note that they did, and the fault follows the loop.
 *
 *   for (...) s = checked(s + x);   ->   for (...) { t = s + x; signs |= (s ^ t) & (x ^ t); s = t; }  check signs >= 0;
 *
 * Limits: signed sums, which nothing else in the loop depends on. */
#include "tuning/inner_loops.h"

#include "ir/builder.h"
#include "tuning/flatten.h"
#include "types/types.h"

enum { MOST_SPECULATED = 8 };

static bool only_feeds_sums(Nest *nest, const Loop *loop, const Instruction *value, Map *seen) {
  if (!map_add_pair(nest->arena, seen, value, NULL)) return true;
  FOR_EACH (user, value->users) {
    if (!loop_defines(loop, user)) continue;
    bool passes_on = user->op == OP_PHI || instruction_is_intrinsic(user, INTRINSIC_ADD_CHECKED);
    if (!passes_on || !only_feeds_sums(nest, loop, user, seen)) return false;
  }
  return true;
}

static InstructionList find_sums(Nest *nest, const Loop *loop) {
  InstructionList sums = {0}, none = {0};
  if (!loop->trips.never_wraps || !loop->entering || loop->children.count) return none;
  FOR_EACH (block, loop->blocks) {
    FOR_EACH (successor, block->successors)
      if (block != loop->header && !loop_has_block(loop, successor)) return none;
    FOR_EACH_INSTRUCTION (sum, block) {
      if (!(instruction_effects(sum) & EFFECTS_OBSERVABLE)) continue;
      const Instruction *first = sums.count ? sums.items[0] : sum;
      if (!instruction_is_intrinsic(sum, INTRINSIC_ADD_CHECKED) || type_is_unsigned(sum->type) ||
          sum->type != first->type || sum->position != first->position || !only_feeds_sums(nest, loop, sum, &(Map){0}))
        return none;
      LIST_PUSH(nest->arena, sums, sum);
    }
  }
  return sums;
}

/* A CPU mispredicts a filter, and its compiler makes a branch of a select too. A GPU does better with the branch.
 *
 *   if (c) s = checked(s + x);   ->   s = checked(s + (x & -c)); */
static void add_always(Instruction *sum) {
  Block *arm = sum->block, *fork = arm->predecessors.items[0];
  if (arm->predecessors.count != 1 || arm->last->op != OP_JUMP || fork->last->op != OP_BRANCH) return;
  Block *join = SUCCESSOR(arm, 0);
  int skips = block_predecessor_index(join, fork), size = 0;
  Instruction *phi = sum->users.count == 1 ? sum->users.items[0] : NULL;
  if (skips < 0 || !phi || phi->op != OP_PHI || phi->block != join || OPERAND(phi, skips) != OPERAND(sum, 0)) return;
  for (const Instruction *step = arm->first; step != sum; step = step->next)
    if (!opcode_is(step->op, CLASS_COMPUTATION & ~CLASS_DIVISION) || step->flags || ++size > MOST_SPECULATED) return;
  for (Instruction *step = NULL; step != sum;) {
    instruction_remove(step = arm->first);
    instruction_insert(step, fork, fork->last);
  }
  Builder builder = builder_before(sum);
  Instruction *is_added = OPERAND(fork->last, 0);
  if (SUCCESSOR(fork, 0) != arm) is_added = build(&builder, OP_NOT, is_added->type, is_added, NULL);
  Instruction *mask = build(&builder, OP_NEGATE, sum->type, build_convert(&builder, is_added, sum->type), NULL);
  OPERAND(sum, 1) = build(&builder, OP_AND, sum->type, OPERAND(sum, 1), mask);
  OPERAND(phi, skips) = sum;
}

static void defer(const Loop *loop, InstructionList sums) {
  Type *type = sums.items[0]->type;
  Builder builder = builder_before(loop->entering->last);
  Instruction *signs = build_slot(&builder, type, "overflows"), *zero = build_constant(&builder, type, 0);
  build_store(&builder, signs, zero);
  FOR_EACH (sum, sums) {
    if (!builder.program->target.is_gpu) add_always(sum);
    builder = builder_before(sum);
    Instruction *wrapped = build(&builder, OP_ADD, type, OPERAND(sum, 0), OPERAND(sum, 1));
    Instruction *sign = build(&builder, OP_AND, type, build(&builder, OP_XOR, type, OPERAND(sum, 0), wrapped),
                              build(&builder, OP_XOR, type, OPERAND(sum, 1), wrapped));
    build_store(&builder, signs, build(&builder, OP_OR, type, build_load(&builder, signs), sign));
    instruction_replace(sum, wrapped);
  }
  builder.block = block_insert_on_edge(loop->header, loop_exit(loop));
  builder.before = builder.block->last;
  /* Not build_check: `checked` holds when checks are off, too. */
  Instruction *is_exact = build_compare(&builder, OP_GREATER_EQUAL, build_load(&builder, signs), zero);
  Instruction *check = build_draft(&builder, OP_CHECK, NULL, is_exact, NULL);
  check->integer = HYB_FAULT_OVERFLOW;
  build_finish(&builder, check);
}

bool defer_overflow_checks(Nest *nest) {
  FOR_EACH (loop, nest->tree.loops) {
    InstructionList sums = find_sums(nest, loop);
    if (!sums.count) continue;
    defer(loop, sums);
    flatten_tidy(nest);
    defer_overflow_checks(nest);
    return true;
  }
  return false;
}

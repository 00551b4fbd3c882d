/* inner_loops.c: a loop with a way out at each check cannot have its loads overlapped. Checks that a guard can make go
 * there. An index that is itself loaded, as in a sparse product, has its check deferred: a bad one is noted and
 * replaced by 0, and afterwards the loop runs again as written, to fault. That takes a loop without effects. */
#include "tuning/inner_loops.h"

#include "ir/graph.h"
#include "ir/uses.h"
#include "tuning/checks.h"
#include "tuning/flatten.h"
#include "tuning/guard_code.h"
#include "tuning/loop_copy.h"
#include "tuning/remarks.h"
#include "types/types.h"

enum { MOST_LOOP_SIZE = 300, MOST_VERSIONED_LOOPS = 8 };

typedef struct {
  Instruction *check, *index;
  Linear length;
} Deferral;

typedef LIST(Deferral) Deferrals;

static bool depends_on_memory(Nest *nest, Instruction *value, const Block *header, Map *seen) {
  if (!value->block || !block_is_in_loop(value->block, header) || !map_add_pair(nest->arena, seen, value, NULL))
    return false;
  if (instruction_effects(value) & ~(EFFECT_THREAD | EFFECT_INDEX) || value->op == OP_NATIVE)
    return !nest_is_unchanging_load(nest, value) || !nest_is_invariant(nest, value);
  if (value->op == OP_PHI && value->block != header) return true;
  FOR_EACH (operand, value->operands)
    if (depends_on_memory(nest, operand, header, seen)) return true;
  return false;
}

bool loop_is_counted(Nest *nest, const Block *header) {
  Instruction *test = header->last;
  if (test->op != OP_BRANCH || instruction_is_check(test)) return false;
  bool leaves = !block_is_in_loop(SUCCESSOR(header, 0), header) || !block_is_in_loop(SUCCESSOR(header, 1), header);
  return leaves && !depends_on_memory(nest, OPERAND(test, 0), header, &(Map){0});
}

static Instruction *without_widening(Instruction *value) {
  while (value->op == OP_CONVERT && type_is_integer(OPERAND(value, 0)->type) &&
         type_scalar_size(OPERAND(value, 0)->type) <= type_scalar_size(value->type) &&
         (type_scalar_size(value->type) == 8 || value->type->kind == TYPE_INT32))
    value = OPERAND(value, 0);
  return value;
}

static bool find_deferral(Guard *guard, Instruction *check, Deferral *deferral) {
  Prover *prover = &guard->prover;
  Instruction *first = OPERAND(check, 0);
  /* That of a resident array or a view. */
  bool is_comparison = check_is_of_index(check) && first->op == OP_LESS && OPERAND(check, 1)->type->kind == TYPE_INT64;
  if (check->op != OP_CHECK_INDEX && !is_comparison) return false;
  Range length = is_comparison ? range_of(prover, OPERAND(first, 1), (FactList){0})
                               : range_of_length(prover, first, (FactList){0});
  *deferral = (Deferral){check, without_widening(OPERAND(check, 1)), length.low};
  FOR_EACH (latch, guard->nest->header->predecessors)
    if (nest_has_block(guard->nest, latch) && !block_dominates(check->block, latch)) return false;
  return deferral->index->op == OP_LOAD && deferral->index->type->kind != TYPE_UINT32 &&
         !nest_is_invariant(guard->nest, deferral->index) && length.is_known && linear_equal(length.low, length.high) &&
         prover_need(prover, linear_constant(1), length.low);
}

static bool has_only_checks(const Nest *nest) {
  FOR_EACH_IN_FUNCTION (instruction, nest->function) {
    if (!nest_has_block(nest, instruction->block)) continue;
    if (!instruction_is_check(instruction) && instruction_effects(instruction) & EFFECTS_OBSERVABLE) return false;
  }
  return true;
}

static Deferrals find_deferrals(Guard *guard, const Checks *checks) {
  Nest *nest = guard->nest;
  Deferrals deferrals = {0};
  /* With 0 for a sentinel, a loop that may end early would go on, and a pointer may lead to nothing behind that. */
  if (!has_only_checks(nest) || !loop_is_counted(nest, nest->header) || nest_loop(nest)->has_early_exit)
    return deferrals;
  prover_start(&guard->prover);
  FOR_EACH (check, checks->kept) {
    Deferral deferral;
    if (!find_deferral(guard, check, &deferral)) return (Deferrals){0};
    LIST_PUSH(nest->arena, deferrals, deferral);
  }
  guard_accept(guard);
  return deferrals;
}

static void defer(const Deferral *deferral, Instruction *length, Instruction *all_valid) {
  Instruction *load = deferral->index;
  Builder builder = builder_before(load->next);
  Universe *universe = builder.universe;
  function_find_users(builder.function);
  Instruction *is_valid = build_compare(
      &builder, OP_LESS, build_convert(&builder, build_convert(&builder, load, universe->int64), length->type), length);
  Instruction *index = build_select(&builder, is_valid, load, build_constant(&builder, load->type, 0));
  build_store(&builder, all_valid, build(&builder, OP_AND, is_valid->type, build_load(&builder, all_valid), is_valid));
  uses_replace(load, index);
  check_remove(deferral->check);
}

static void test_on_exits(const Nest *nest, Instruction *all_valid, Block *as_written) {
  for (int i = 0, count = nest->function->blocks.count; i < count; i++) {
    Block *block = nest->function->blocks.items[i];
    if (!nest_has_block(nest, block)) continue;
    FOR_EACH (exit, block->successors) {
      if (nest_has_block(nest, exit) || (block_faults(exit) && instruction_is_check(block->last))) continue;
      Block *test = block_split_edge(block, exit);
      Builder builder = builder_at_end(test);
      builder.position = nest->header->last->position;
      build(&builder, OP_BRANCH, NULL, build_load(&builder, all_valid), NULL);
      LIST_PUSH(nest->arena, test->successors, exit);
      block_add_edge(test, as_written);
    }
  }
}

/* The loop itself becomes the tuned version, since the findings are about its instructions. */
static void add_version(Guard *guard, Block *preheader, const Checks *checks, Deferrals deferrals) {
  const Nest *nest = guard->nest;
  Function *function = nest->function;
  Block *header = nest->header, *as_written = block_new(function), *tuned = block_new(function);
  loop_copy(header, as_written);
  checks_remove(checks);
  Block *test = block_split_edge(preheader, header);
  header->predecessors.items[block_predecessor_index(header, test)] = tuned;
  LIST_PUSH(nest->arena, tuned->successors, header);
  Builder builder = builder_at_end(tuned);
  builder.position = header->last->position;
  builder.before = build(&builder, OP_JUMP, NULL, NULL, NULL);
  guard_open(guard, test, as_written, builder.position);
  InstructionList lengths = {0};
  FOR_EACH (deferral, deferrals)
    LIST_PUSH(
        nest->arena, lengths,
        build_convert(&guard->builder, guard_sum(guard, deferral.length), builder.universe->elements[ELEMENT_U8]));
  guard_close(guard, tuned);
  if (!deferrals.count) return;
  Instruction *all_valid = build_slot(&builder, builder.universe->boolean, "all_valid");
  build_store(&builder, all_valid, build_constant(&builder, builder.universe->boolean, 1));
  FOR_EACH (deferral, deferrals) defer(&deferral, lengths.items[deferral_index], all_valid);
  test_on_exits(nest, all_valid, as_written);
}

Block *loop_entry_if_copyable(const Loop *loop) {
  if (loop->children.count || loop_size(loop) > MOST_LOOP_SIZE) return NULL;
  FOR_EACH (block, loop->blocks) {
    FOR_EACH_INSTRUCTION (instruction, block) {
      /* Threads that chose different versions would not meet, and a user's header may hide a meeting. */
      bool may_meet = instruction_effects(instruction) & EFFECT_BARRIER || instruction_is_foreign(instruction);
      if (may_meet || instruction->flags & FLAG_ON_STACK) return NULL;
    }
  }
  return loop->entering;
}

static bool tune_loop(Nest *nest, bool defers_checks) {
  Block *preheader = loop_entry_if_copyable(nest_loop(nest));
  if (!preheader) return false;
  Guard guard = guard_for(nest);
  Checks checks = checks_hoist(&guard, HOIST_LIKELY);
  Deferrals deferrals = defers_checks ? find_deferrals(&guard, &checks) : (Deferrals){0};
  remark_inner_loop(nest, checks.hoisted.count, deferrals.count, checks.kept.count - deferrals.count);
  bool needs_guard = !guard_is_empty(&guard) || deferrals.count;
  if (needs_guard && !checks.hoisted.count && !deferrals.count) return false;
  if (needs_guard)
    add_version(&guard, preheader, &checks, deferrals);
  else
    checks_remove(&checks);
  return needs_guard || checks.hoisted.count;
}

bool tune_inner_loops(Nest *nest, bool defers_checks) {
  BlockList headers = {0};
  FOR_EACH_BLOCK (block, nest->function)
    if (block->loop == block) LIST_PUSH(nest->arena, headers, block);
  int changed = 0;
  FOR_EACH (header, headers) {
    if (changed == MOST_VERSIONED_LOOPS) break;
    nest->header = header;
    if (!tune_loop(nest, defers_checks)) continue;
    changed++;
    nest_refresh(nest);
  }
  nest->header = NULL;
  if (changed) flatten_tidy(nest);
  return changed;
}

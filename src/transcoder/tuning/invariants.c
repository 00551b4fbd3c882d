/* invariants.c: takes out of a loop what is the same in each iteration: values, and choices between ways. */
#include "tuning/inner_loops.h"

#include "ir/builder.h"
#include "tuning/checks.h"
#include "tuning/flatten.h"
#include "tuning/loop_copy.h"

enum { MOST_UNSWITCHED_SIZE = 80, MOST_UNSWITCHINGS = 6 };

static bool is_made_outside(const Instruction *instruction, const Loop *loop) {
  FOR_EACH (operand, instruction->operands)
    if (loop_defines(loop, operand)) return false;
  return true;
}

static bool can_always_run(const Instruction *instruction) {
  Opcode op = instruction->op;
  if (instruction_is_downcast(instruction)) return false;
  return opcode_is(op, (CLASS_COMPUTATION & ~CLASS_DIVISION) | CLASS_ADDRESS | CLASS_PART) || op == OP_THREAD_VALUE;
}

/* The header is sure to run, so its checks and loads can move too: `k < starts[row + 1]` then has a fixed limit. */
static void hoist_values(const Loop *loop) {
  int effects = 0;
  FOR_EACH (block, loop->blocks) {
    FOR_EACH_INSTRUCTION (instruction, block) effects |= instruction_effects(instruction);
  }
  bool keeps_memory = !(effects & (EFFECT_WRITES | EFFECT_ORDERED)), is_first = true;
  FOR_EACH (block, loop->blocks) {
    FOR_EACH_INSTRUCTION (instruction, block) {
      bool is_sure = is_first && block == loop->header &&
                     (instruction->op == OP_LOAD ? keeps_memory || instruction->flags & FLAG_UNWRITTEN
                                                 : opcode_is(instruction->op, CLASS_CHECK));
      if ((!is_sure && !can_always_run(instruction)) || instruction->variable || !is_made_outside(instruction, loop)) {
        is_first &= !(instruction_effects(instruction) & ~(EFFECT_READS | EFFECT_THREAD | EFFECT_INDEX));
        continue;
      }
      instruction->flags &= ~FLAG_NO_OVERFLOW;
      instruction_remove(instruction);
      instruction_insert(instruction, loop->entering, loop->entering->last);
    }
  }
}

static Instruction *invariant_branch(const Loop *loop) {
  if (loop_size(loop) > MOST_UNSWITCHED_SIZE) return NULL;
  FOR_EACH (block, loop->blocks) {
    Instruction *branch = block->last;
    if (branch->op == OP_BRANCH && !instruction_is_check(branch) && OPERAND(branch, 0)->op != OP_CONSTANT &&
        is_made_outside(branch, loop))
      return branch;
  }
  return NULL;
}

static void unswitch(const Loop *loop, Instruction *branch) {
  Instruction *condition = OPERAND(branch, 0);
  Builder builder = builder_before(branch);
  Block *otherwise = block_new(builder.function);
  OPERAND(branch, 0) = build_constant(&builder, condition->type, 0);
  loop_copy(loop->header, otherwise);
  OPERAND(branch, 0) = build_constant(&builder, condition->type, 1);
  Block *test = block_split_edge(loop->entering, loop->header);
  builder = builder_at_end(test);
  builder.position = branch->position;
  build(&builder, OP_BRANCH, NULL, condition, NULL);
  LIST_PUSH(builder.function->arena, test->successors, loop->header);
  block_add_edge(test, otherwise);
}

static bool may_meet_others(const Loop *loop) {
  FOR_EACH (block, loop->blocks) {
    FOR_EACH_INSTRUCTION (instruction, block)
      if (instruction_effects(instruction) & EFFECT_BARRIER) return true;
  }
  return false;
}

void add_preheaders(Nest *nest) {
  LoopList loops = nest->tree.loops;
  FOR_EACH (loop, loops)
    if (loop->entering && loop->entering->last->op != OP_JUMP) block_insert_on_edge(loop->entering, loop->header);
  nest_refresh(nest);
}

/* Inner loops come first, so that a value can leave several. */
static void hoist_from_all_loops(Nest *nest) {
  add_preheaders(nest);
  for (int i = nest->tree.loops.count - 1; i >= 0; i--) {
    const Loop *loop = nest->tree.loops.items[i];
    if (loop->entering && !may_meet_others(loop)) hoist_values(loop);
  }
}

static bool unswitch_one_loop(Nest *nest) {
  FOR_EACH (loop, nest->tree.loops) {
    Instruction *branch = loop_entry_if_copyable(loop) ? invariant_branch(loop) : NULL;
    if (!branch) continue;
    function_find_users(nest->function);
    unswitch(loop, branch);
    return true;
  }
  return false;
}

bool move_invariants(Nest *nest) {
  int count = 0;
  for (bool changed = true; changed; count += changed) {
    hoist_from_all_loops(nest);
    changed = count < MOST_UNSWITCHINGS && unswitch_one_loop(nest);
    flatten_tidy(nest);
  }
  return count;
}

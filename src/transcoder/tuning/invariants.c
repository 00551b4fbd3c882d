/* invariants.c: takes out of a loop what is the same in each iteration: values, and choices between ways. */
#include "tuning/inner_loops.h"

#include "ir/builder.h"
#include "ir/graph.h"
#include "tuning/checks.h"
#include "tuning/flatten.h"

enum { MOST_UNSWITCHED_SIZE = 80, MOST_UNSWITCHINGS = 6 };

static bool is_made_outside(const Instruction *instruction, const Block *header) {
  FOR_EACH (operand, instruction->operands)
    if (operand->block && block_is_in_loop(operand->block, header)) return false;
  return true;
}

static bool can_always_run(const Instruction *instruction) {
  Opcode op = instruction->op;
  if (instruction_is_downcast(instruction)) return false;
  return opcode_is(op, (CLASS_COMPUTATION & ~CLASS_DIVISION) | CLASS_ADDRESS | CLASS_PART) || op == OP_THREAD_VALUE;
}

/* The header is sure to run, so its loads can move too: `k < starts[row + 1]` then has a fixed limit. */
static void hoist_values(Nest *nest, Block *preheader) {
  Block *header = nest->header;
  int effects = 0;
  FOR_EACH_IN_FUNCTION (instruction, nest->function)
    if (nest_has_block(nest, instruction->block)) effects |= instruction_effects(instruction);
  bool is_sure = preheader->last->op == OP_JUMP && !(effects & (EFFECT_WRITES | EFFECT_ORDERED));
  FOR_EACH_IN_FUNCTION (instruction, nest->function) {
    if (!nest_has_block(nest, instruction_block)) continue;
    bool is_early_load = is_sure && instruction_block == header && instruction->op == OP_LOAD;
    is_sure &= !(instruction_effects(instruction) & EFFECT_FAULTS);
    if ((!is_early_load && !can_always_run(instruction)) || instruction->variable ||
        !is_made_outside(instruction, header))
      continue;
    instruction->flags &= ~FLAG_NO_OVERFLOW;
    instruction_remove(instruction);
    instruction_insert(instruction, preheader, preheader->last);
  }
}

static Instruction *invariant_branch(const Nest *nest) {
  Instruction *found = NULL;
  int size = 0;
  FOR_EACH_IN_FUNCTION (branch, nest->function) {
    if (!nest_has_block(nest, branch->block)) continue;
    size++;
    if (!found && branch->op == OP_BRANCH && !instruction_is_check(branch) && OPERAND(branch, 0)->op != OP_CONSTANT &&
        is_made_outside(branch, nest->header))
      found = branch;
  }
  return size <= MOST_UNSWITCHED_SIZE ? found : NULL;
}

static void unswitch(const Nest *nest, Block *preheader, Instruction *branch) {
  Instruction *condition = OPERAND(branch, 0);
  Builder builder = builder_before(branch);
  Block *otherwise = block_new(nest->function);
  OPERAND(branch, 0) = build_constant(&builder, condition->type, 0);
  loop_copy(nest->header, otherwise);
  OPERAND(branch, 0) = build_constant(&builder, condition->type, 1);
  Block *test = block_split_edge(preheader, nest->header);
  builder = builder_at_end(test);
  builder.position = branch->position;
  build(&builder, OP_BRANCH, NULL, condition, NULL);
  LIST_PUSH(nest->arena, test->successors, nest->header);
  block_add_edge(test, otherwise);
}

static bool move_from_one_loop(Nest *nest, bool may_unswitch) {
  FOR_EACH_BLOCK (header, nest->function) {
    nest->header = header;
    Block *preheader = header->loop == header ? loop_preheader(nest) : NULL;
    if (!preheader) continue;
    if (preheader->last->op != OP_JUMP) {
      preheader = block_split_edge(preheader, header);
      Builder builder = builder_at_end(preheader);
      build(&builder, OP_JUMP, NULL, NULL, NULL);
      LIST_PUSH(nest->arena, preheader->successors, header);
    }
    hoist_values(nest, preheader);
    Instruction *branch = may_unswitch ? invariant_branch(nest) : NULL;
    if (!branch) continue;
    function_find_users(nest->function);
    unswitch(nest, preheader, branch);
    return true;
  }
  return false;
}

bool move_invariants(Nest *nest) {
  int count = 0;
  for (bool changed = true; changed; count += changed) {
    changed = move_from_one_loop(nest, count < MOST_UNSWITCHINGS);
    nest->header = NULL;
    flatten_tidy(nest);
  }
  return count;
}

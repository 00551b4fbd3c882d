/* invariants.c: takes out of a loop what is the same in each round: values, and choices between ways. */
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
  return (op >= OP_ADD && op <= OP_DIMENSION && op != OP_DIVIDE && op != OP_REMAINDER) || op == OP_THREAD_VALUE;
}

/* The header is sure to run, so its loads can move too: `k < starts[row + 1]` then has a fixed limit. */
static void hoist_values(Region *region, Block *way_in) {
  Block *header = region->header;
  int effects = 0;
  FOR_EACH_IN_FUNCTION (instruction, region->function)
    if (region_has_block(region, instruction->block)) effects |= instruction_effects(instruction);
  bool is_sure = way_in->last->op == OP_JUMP && !(effects & (EFFECT_WRITES | EFFECT_ORDERED));
  FOR_EACH_IN_FUNCTION (instruction, region->function) {
    if (!region_has_block(region, instruction_block)) continue;
    bool is_early_load = is_sure && instruction_block == header && instruction->op == OP_LOAD;
    is_sure &= !(instruction_effects(instruction) & EFFECT_FAULTS);
    if ((!is_early_load && !can_always_run(instruction)) || instruction->variable ||
        !is_made_outside(instruction, header))
      continue;
    instruction->flags &= ~FLAG_NO_OVERFLOW;
    instruction_remove(instruction);
    instruction_insert(instruction, way_in, way_in->last);
  }
}

static Instruction *invariant_branch(const Region *region) {
  Instruction *found = NULL;
  int size = 0;
  FOR_EACH_IN_FUNCTION (branch, region->function) {
    if (!region_has_block(region, branch->block)) continue;
    size++;
    if (!found && branch->op == OP_BRANCH && !instruction_is_check(branch) && OPERAND(branch, 0)->op != OP_CONSTANT &&
        is_made_outside(branch, region->header))
      found = branch;
  }
  return size <= MOST_UNSWITCHED_SIZE ? found : NULL;
}

static void unswitch(const Region *region, Block *way_in, Instruction *branch) {
  Instruction *condition = OPERAND(branch, 0);
  Builder builder = builder_before(branch);
  Block *otherwise = block_new(region->function);
  OPERAND(branch, 0) = build_constant(&builder, condition->type, 0);
  loop_copy(region->header, otherwise);
  OPERAND(branch, 0) = build_constant(&builder, condition->type, 1);
  Block *test = block_split_edge(way_in, region->header);
  builder = builder_at_end(test);
  builder.position = branch->position;
  build(&builder, OP_BRANCH, NULL, condition, NULL);
  LIST_PUSH(region->arena, test->successors, region->header);
  block_add_edge(test, otherwise);
}

static bool move_from_one_loop(Region *region, bool may_unswitch) {
  FOR_EACH_BLOCK (header, region->function) {
    region->header = header;
    Block *way_in = header->loop == header ? loop_way_in(region) : NULL;
    if (!way_in) continue;
    if (way_in->last->op != OP_JUMP) {
      way_in = block_split_edge(way_in, header);
      Builder builder = builder_at_end(way_in);
      build(&builder, OP_JUMP, NULL, NULL, NULL);
      LIST_PUSH(region->arena, way_in->successors, header);
    }
    hoist_values(region, way_in);
    Instruction *branch = may_unswitch ? invariant_branch(region) : NULL;
    if (!branch) continue;
    function_find_users(region->function);
    unswitch(region, way_in, branch);
    return true;
  }
  return false;
}

bool move_invariants(Region *region) {
  int count = 0;
  for (bool changed = true; changed; count += changed) {
    changed = move_from_one_loop(region, count < MOST_UNSWITCHINGS);
    region->header = NULL;
    flatten_tidy(region);
  }
  return count;
}

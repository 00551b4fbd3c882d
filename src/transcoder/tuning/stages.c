/* stages.c: which instruction belongs to which stage. stage_code.c writes them. */
#include "tuning/stages.h"

#include "ir/graph.h"
#include "tuning/checks.h"
#include "types/types.h"

#include <string.h>

/* Finding the joins takes cubic time. */
enum { MOST_BLOCKS = 96 };

/* Each edge into a phi then has a block of its own, which ends with a jump. */
static void split_critical_edges(const Loop *loop) {
  FOR_EACH (block, loop->blocks) {
    FOR_EACH (successor, block->successors) {
      if (block->successors.count < 2 || successor->predecessors.count < 2 || !loop_has_block(loop, successor))
        continue;
      block_insert_on_edge(block, successor);
    }
  }
}

/* Marks what can be reached without passing `avoided`. Returns whether that includes the end of the iteration. */
static bool reaches_end(const Loop *loop, const Block *from, const Block *avoided, bool *is_reached) {
  bool reaches = false;
  FOR_EACH (successor, from->successors) {
    if (successor == avoided || !loop_has_block(loop, successor) || is_reached[successor->index]) continue;
    is_reached[successor->index] = successor != loop->header;
    reaches |= successor == loop->header || reaches_end(loop, successor, avoided, is_reached);
  }
  return reaches;
}

/* Of the blocks that every way to the end passes, the first has the fewest ahead of it. */
static Fork fork_at(const Batch *batch, Block *block) {
  const Loop *loop = batch->loop;
  Arena *arena = batch->nest->arena;
  size_t count = (size_t)block->function->blocks.count;
  bool *is_reached = NEW_ARRAY(arena, bool, count);
  Fork fork = {.block = block};
  FOR_EACH (candidate, loop->blocks) {
    memset(is_reached, 0, count);
    if (candidate == block || reaches_end(loop, block, candidate, is_reached)) continue;
    BlockList controlled = {0};
    FOR_EACH (other, loop->blocks)
      if (is_reached[other->index]) LIST_PUSH(arena, controlled, other);
    if (!fork.join || controlled.count < fork.controlled.count) fork = (Fork){block, candidate, controlled};
  }
  return fork;
}

static bool has_batches(const Loop *loop) {
  /* With a second back edge, a stage that skips a branch would not know the next values of its phis. */
  if (loop->header->predecessors.count != 2) return false;
  if (!loop->trips.counter || !loop->entering || loop->has_early_exit || loop->blocks.count > MOST_BLOCKS) return false;
  FOR_EACH_INSTRUCTION (instruction, loop->header)
    if (instruction_effects(instruction) & ~(EFFECT_THREAD | EFFECT_INDEX)) return false;
  /* One that never ends has no join. */
  FOR_EACH (inner, loop->children)
    if (!inner->tests.count && !inner->has_early_exit) return false;
  return !instruction_is_check(loop->header->last);
}

bool batch_open(Batch *batch, Nest *nest, Block *header) {
  if (!has_batches(loop_of_block(&nest->tree, header))) return false;
  split_critical_edges(loop_of_block(&nest->tree, header));
  nest_refresh(nest);
  const Loop *loop = loop_of_block(&nest->tree, header);
  *batch = (Batch){.nest = nest, .loop = loop, .stages = NEW_ARRAY(nest->arena, BatchStage, nest->function->id_limit)};
  FOR_EACH (block, loop->blocks) {
    if (block != header && block->successors.count > 1) LIST_PUSH(nest->arena, batch->forks, fork_at(batch, block));
    FOR_EACH_INSTRUCTION (instruction, block) {
      bool is_header_phi = block == header && instruction->op == OP_PHI;
      bool is_carried = is_header_phi && instruction != loop->trips.counter;
      batch->stages[instruction->id] = is_carried ? BATCH_CARRY : is_header_phi ? BATCH_FETCH : BATCH_COMPUTE;
      if (is_carried) LIST_PUSH(nest->arena, batch->carried, instruction);
      if (!is_header_phi) LIST_PUSH(nest->arena, batch->instructions, instruction);
    }
  }
  return true;
}

BatchStage batch_stage(const Batch *batch, const Instruction *instruction) {
  return loop_defines(batch->loop, instruction) ? batch->stages[instruction->id] : BATCH_FETCH;
}

bool batch_delay(Batch *batch, const Instruction *instruction, BatchStage stage) {
  if (batch_stage(batch, instruction) >= stage) return false;
  batch->stages[instruction->id] = stage;
  return true;
}

static bool delay_blocks(Batch *batch, BlockList blocks, BatchStage stage) {
  bool changed = false;
  FOR_EACH (block, blocks) {
    FOR_EACH_INSTRUCTION (instruction, block) changed |= batch_delay(batch, instruction, stage);
  }
  return changed;
}

static bool delay_until_blocks(Batch *batch, const Instruction *delayed, BlockList blocks) {
  bool changed = false;
  FOR_EACH (block, blocks) {
    FOR_EACH_INSTRUCTION (instruction, block) changed |= batch_delay(batch, delayed, batch_stage(batch, instruction));
  }
  return changed;
}

/* A later stage cannot be told which way the branch of an inner loop went each time. */
static bool settle_fork(Batch *batch, const Fork *fork) {
  const Instruction *branch = fork->block->last;
  bool changed = delay_blocks(batch, fork->controlled, batch_stage(batch, branch));
  if (fork->block->loop == batch->loop->header) return changed;
  for (const Instruction *phi = fork->join->first; phi->op == OP_PHI && fork->controlled.count; phi = phi->next)
    changed |= batch_delay(batch, branch, batch_stage(batch, phi));
  return delay_until_blocks(batch, branch, fork->controlled) || changed;
}

static bool settle_instruction(Batch *batch, const Instruction *instruction) {
  bool changed = false;
  FOR_EACH (operand, instruction->operands) {
    changed |= batch_delay(batch, instruction, batch_stage(batch, operand));
    if (instruction->op != OP_PHI) continue;
    const Instruction *jump = instruction->block->predecessors.items[operand_index]->last;
    changed |= batch_delay(batch, instruction, batch_stage(batch, jump));
  }
  return changed;
}

void batch_settle(Batch *batch) {
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (instruction, batch->instructions) changed |= settle_instruction(batch, instruction);
    FOR_EACH (fork, batch->forks) changed |= settle_fork(batch, &fork);
    FOR_EACH (inner, batch->loop->children) {
      changed |= delay_until_blocks(batch, inner->header->last, inner->blocks);
      changed |= delay_blocks(batch, inner->blocks, batch_stage(batch, inner->header->last));
    }
  }
}

bool batch_has_check(const Batch *batch, const Instruction *instruction) {
  return instruction_may_fault(instruction) && !map_get_pair(&batch->left_out, instruction, NULL);
}

static bool can_fetch_with(const Batch *batch, const Instruction *value, InstructionList *slice) {
  if (batch_stage(batch, value) == BATCH_FETCH) return true;
  FOR_EACH (known, *slice)
    if (known == value) return true;
  if (value->op == OP_PHI || instruction_effects(value) & ~(EFFECT_THREAD | EFFECT_INDEX)) return false;
  FOR_EACH (operand, value->operands)
    if (!can_fetch_with(batch, operand, slice)) return false;
  LIST_PUSH(batch->nest->arena, *slice, (Instruction *)value);
  return true;
}

bool batch_fetch(Batch *batch, Instruction *load) {
  FOR_EACH (fork, batch->forks) {
    FOR_EACH (block, fork.controlled)
      if (block == load->block) return false;
  }
  FOR_EACH (earlier, batch->instructions) {
    if (earlier == load) break;
    if (batch_has_check(batch, earlier)) return false;
  }
  InstructionList slice = {0};
  if (!can_fetch_with(batch, OPERAND(load, 0), &slice)) return false;
  FOR_EACH (value, slice) batch->stages[value->id] = BATCH_FETCH;
  batch->stages[load->id] = BATCH_FETCH;
  return true;
}

bool batch_fetch_loads_of(Batch *batch, Instruction *value) {
  if (batch_stage(batch, value) == BATCH_FETCH) return true;
  if (!batch_recomputes(value))
    return value->flags & FLAG_UNWRITTEN && value->op == OP_LOAD && batch_fetch(batch, value);
  FOR_EACH (operand, value->operands)
    if (!batch_fetch_loads_of(batch, operand)) return false;
  return true;
}

bool batch_recomputes(const Instruction *value) {
  return opcode_is(value->op, (CLASS_COMPUTATION & ~CLASS_DIVISION) | CLASS_ADDRESS | CLASS_PART) &&
         !type_is_float(value->type) && !type_is_float(OPERAND(value, 0)->type);
}

bool batch_has_stage(const Batch *batch, BatchStage stage) {
  FOR_EACH (phi, batch->carried)
    if (batch_stage(batch, phi) == stage) return true;
  FOR_EACH (instruction, batch->instructions) {
    bool is_work = instruction_may_fault(instruction)
                       ? batch_has_check(batch, instruction)
                       : !instruction_is_terminator(instruction) && !batch_recomputes(instruction);
    if (is_work && !map_get_pair(&batch->left_out, instruction, NULL) && batch_stage(batch, instruction) == stage)
      return true;
  }
  return false;
}

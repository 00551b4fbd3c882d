/* survivors.c: where a gang has to outlive a fault. An iteration that has begun to store must run to its end or to its
 * own fault. So between a loop's first store and its last, a fault only takes its lane out of the masks. Elsewhere it
 * ends the gang, whose other iterations then have not started or are whole.
 *
 *   check i; store a[i];  check j;  store b[j]      only `check j` has to be outlived */
#include "vectorise/vectoriser.h"

#include "analysis/effects.h"

static bool is_store(Instruction *instruction) {
  return instruction_effects(instruction) & (EFFECT_WRITES | EFFECT_OUTPUT) &&
         !instruction_is_private_access(instruction);
}

static const Block *outermost_loop(const Block *block) {
  const Block *loop = block->loop;
  while (loop && loop->outer_loop) loop = loop->outer_loop;
  return loop;
}

bool *survivors_find(const Uniformity *uniformity) {
  Function *function = uniformity->function;
  /* By id. A loop's instructions follow each other both ways, so they have the same time. */
  int *times = NEW_ARRAY(function->arena, int, function->id_limit);
  int now = 0, first = INT_MAX, last = 0;
  FOR_EACH (stop, uniformity->schedule.stops) {
    if (!stop->block || stop->is_latch) continue;
    const Block *loop = outermost_loop(stop->block);
    FOR_EACH_INSTRUCTION (instruction, stop->block) {
      int time = times[instruction->id] = loop && instruction != loop->first ? times[loop->first->id] : ++now;
      if (!is_store(instruction)) continue;
      if (!stop->must_fault && time < first) first = time;
      if (time > last) last = time;
    }
  }
  bool *survives = NEW_ARRAY(function->arena, bool, function->id_limit), has_any = false;
  FOR_EACH_IN_FUNCTION (instruction, function) {
    const Block *block = instruction->block;
    if (uniformity_must_fault(uniformity, block) || times[instruction->id] < first || times[instruction->id] > last)
      continue;
    bool may_fault = instruction_effects(instruction) & EFFECT_FAULTS;
    FOR_EACH (successor, block->successors)
      may_fault |= instruction == block->last && uniformity_must_fault(uniformity, successor);
    has_any |= survives[instruction->id] = may_fault;
  }
  return has_any ? survives : NULL;
}

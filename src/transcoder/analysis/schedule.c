#include "analysis/schedule.h"

#include "ir/graph.h"

/* Each arm of a switch has to mind the threads that wait for every other. */
enum { MOST_BLOCKS = 1024, MOST_ARMS = 256 };

bool schedule_is_possible(const Function *function) {
  if (function->is_irreducible || function->blocks.count > MOST_BLOCKS) return false;
  FOR_EACH_BLOCK (block, function)
    if (block->successors.count > MOST_ARMS) return false;
  return true;
}

/* The times of Waiting.since. */
static int start_of(const Stop *stop) {
  return 2 * stop->index;
}

static int end_of(const Stop *stop) {
  return start_of(stop) + 1;
}

static Stop *add_stop(Schedule *schedule, Arena *arena, Block *block, Stop *anchor) {
  Stop *stop = NEW(arena, Stop);
  *stop = (Stop){.index = schedule->stops.count, .block = block, .anchor = anchor};
  LIST_PUSH(arena, schedule->stops, stop);
  return stop;
}

/* The outermost loop around the block's dominator that the block is not in. */
static Block *loop_left(const Block *block) {
  Block *left = NULL;
  for (Block *loop = block->dominator->loop; loop && !block_is_in_loop(block, loop); loop = loop->outer_loop)
    left = loop;
  return left;
}

/* A loop's blocks stay together, and so do those that a block dominates, but for the exits of loops. */
static void add_tree(Schedule *schedule, Block *block, const BlockList *exits) {
  Arena *arena = block->function->arena;
  const Block *anchor = block->dominator;
  while (anchor && anchor->loop && !block_is_in_loop(block, anchor->loop)) anchor = anchor->dominator;
  Stop *stop = add_stop(schedule, arena, block, anchor ? schedule->of_block[anchor->index] : NULL);
  schedule->of_block[block->index] = stop;
  FOR_EACH (child, block->dominated)
    if (!loop_left(child)) add_tree(schedule, child, exits);
  if (block->loop != block) return;
  schedule->latch_of_block[block->index] = add_stop(schedule, arena, block, stop);
  LIST_LAST(schedule->stops)->is_latch = true;
  FOR_EACH (exit, exits[block->index]) add_tree(schedule, exit, exits);
}

Schedule schedule_make(Function *function) {
  Arena *arena = function->arena;
  int count = function->blocks.count;
  Schedule schedule = {.of_block = NEW_ARRAY(arena, Stop *, count), .latch_of_block = NEW_ARRAY(arena, Stop *, count)};
  BlockList *exits = NEW_ARRAY(arena, BlockList, count);
  FOR_EACH_BLOCK (block, function)
    if (block->dominator && loop_left(block)) LIST_PUSH(arena, exits[loop_left(block)->index], block);
  add_tree(&schedule, function->blocks.items[0], exits);
  add_stop(&schedule, arena, NULL, schedule.stops.items[0]);
  for (int i = count - 1; i >= 0; i--) {
    const Block *block = function->blocks.items[i];
    bool must_fault = block->last->op != OP_RETURN;
    FOR_EACH (successor, block->successors) must_fault &= schedule.of_block[successor->index]->must_fault;
    schedule.of_block[i]->must_fault = must_fault;
  }
  return schedule;
}

Stop *schedule_target(const Schedule *schedule, const Block *from, const Block *to) {
  if (!to) return LIST_LAST(schedule->stops);
  return (block_dominates(to, from) ? schedule->latch_of_block : schedule->of_block)[to->index];
}

bool schedule_can_diverge(const Schedule *schedule, const Block *block) {
  int count = 0;
  FOR_EACH (successor, block->successors) count += !schedule->of_block[successor->index]->must_fault;
  return count > 1;
}

bool stop_waits_for(const Stop *stop, const Stop *other) {
  FOR_EACH (waiting, stop->waiting)
    if (waiting.stop == other) return true;
  return false;
}

const Waiting *stop_first_waiting(const Stop *stop) {
  const Waiting *first = NULL;
  FOR_EACH (waiting, stop->waiting)
    if (waiting.stop != stop && (!first || waiting.stop->index < first->stop->index))
      first = &stop->waiting.items[waiting_index];
  return first;
}

bool stop_is_converged(const Stop *stop) {
  if (!stop->anchor) return true;
  FOR_EACH (waiting, stop->waiting)
    if (waiting.stop != stop && waiting.since > start_of(stop->anchor)) return false;
  return !stop->must_fault;
}

typedef struct {
  Schedule *schedule;
  Arena *arena;
  bool changed;
} Divergence;

static void add_waiting(Divergence *divergence, Stop *at, Waiting added) {
  FOR_EACH (waiting, at->waiting) {
    if (waiting.stop != added.stop) continue;
    if (waiting.since >= added.since) return;
    at->waiting.items[waiting_index] = added;
    divergence->changed = true;
    return;
  }
  LIST_PUSH(divergence->arena, at->waiting, added);
  divergence->changed = true;
}

static void carry_waiting(Divergence *divergence, const Stop *from, Stop *to) {
  FOR_EACH (waiting, from->waiting) {
    if (waiting.stop == from) continue;
    /* To the next iteration, those that left in this one have waited since its start. */
    if (to->index < from->index && waiting.since > start_of(to)) waiting.since = start_of(to);
    add_waiting(divergence, to, waiting);
  }
}

/* The running threads take these edges, all the same one unless there are several. */
static void take_edges(Divergence *divergence, const Stop *from, Block *const *successors, int count) {
  const Waiting *first = stop_first_waiting(from);
  Stop *next = first ? first->stop : LIST_LAST(divergence->schedule->stops);
  for (int i = 0; i < count; i++) {
    Stop *target = schedule_target(divergence->schedule, from->block, successors[i]);
    target->is_join |= stop_waits_for(from, target);
    if (!target->must_fault && target->index < next->index) next = target;
  }
  const Instruction *branch = count > 1 || !first ? from->block->last : first->branch;
  carry_waiting(divergence, from, next);
  for (int i = 0; i < count; i++) {
    Stop *target = schedule_target(divergence->schedule, from->block, successors[i]);
    if (!target->must_fault && (count > 1 || target != next))
      add_waiting(divergence, next, (Waiting){target, end_of(from), branch});
  }
}

static void pass_stop(Divergence *divergence, Stop *stop, const bool *varies) {
  const Schedule *schedule = divergence->schedule;
  const Block *block = stop->block;
  if (stop_waits_for(stop, stop) && !stop_is_converged(stop))
    carry_waiting(divergence, stop, stop_first_waiting(stop)->stop);
  if (stop->is_latch) {
    stop->has_divergent_exit = !stop_is_converged(stop);
    carry_waiting(divergence, stop, stop->anchor);
  } else if (block->last->op == OP_RETURN) {
    take_edges(divergence, stop, (Block *[]){NULL}, 1);
  } else if (varies[block->last->id] && schedule_can_diverge(schedule, block)) {
    take_edges(divergence, stop, block->successors.items, block->successors.count);
  } else {
    FOR_EACH (successor, block->successors)
      if (!schedule->of_block[successor->index]->must_fault) take_edges(divergence, stop, &successor, 1);
  }
}

void schedule_find_divergence(Schedule *schedule, const bool *varies) {
  Divergence divergence = {schedule, schedule->stops.items[0]->block->function->arena, true};
  FOR_EACH (stop, schedule->stops) stop->waiting.count = 0;
  while (divergence.changed) {
    divergence.changed = false;
    FOR_EACH (stop, schedule->stops)
      if (stop->block && !stop->must_fault) pass_stop(&divergence, stop, varies);
  }
}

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

static Stop *add_stop(Schedule *schedule, Arena *arena, Block *block, Stop *anchor) {
  Stop *stop = NEW(arena, Stop);
  *stop = (Stop){.place = schedule->stops.count, .block = block, .anchor = anchor};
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
    bool is_doomed = block->last->op != OP_RETURN;
    FOR_EACH (successor, block->successors) is_doomed &= schedule.of_block[successor->index]->is_doomed;
    schedule.of_block[i]->is_doomed = is_doomed;
  }
  return schedule;
}

Stop *schedule_target(const Schedule *schedule, const Block *from, const Block *to) {
  if (!to) return LIST_LAST(schedule->stops);
  return (block_dominates(to, from) ? schedule->latch_of_block : schedule->of_block)[to->index];
}

bool schedule_can_part(const Schedule *schedule, const Block *block) {
  int count = 0;
  FOR_EACH (successor, block->successors) count += !schedule->of_block[successor->index]->is_doomed;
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
    if (waiting.stop != stop && (!first || waiting.stop->place < first->stop->place))
      first = &stop->waiting.items[waiting_index];
  return first;
}

bool stop_is_whole(const Stop *stop) {
  if (!stop->anchor) return true;
  FOR_EACH (waiting, stop->waiting)
    if (waiting.stop != stop && waiting.since > 2 * stop->anchor->place) return false;
  return !stop->is_doomed;
}

typedef struct {
  Schedule *schedule;
  Arena *arena;
  bool changed;
} Parting;

static void add_waiting(Parting *parting, Stop *at, Waiting added) {
  FOR_EACH (waiting, at->waiting) {
    if (waiting.stop != added.stop) continue;
    if (waiting.since >= added.since) return;
    at->waiting.items[waiting_index] = added;
    parting->changed = true;
    return;
  }
  LIST_PUSH(parting->arena, at->waiting, added);
  parting->changed = true;
}

static void carry_waiting(Parting *parting, const Stop *from, Stop *to) {
  FOR_EACH (waiting, from->waiting) {
    if (waiting.stop == from) continue;
    /* To the next iteration, those that left in this one have waited since its start. */
    if (to->place < from->place && waiting.since > 2 * to->place) waiting.since = 2 * to->place;
    add_waiting(parting, to, waiting);
  }
}

/* The running threads take these edges, all the same one unless there are several. */
static void take_edges(Parting *parting, const Stop *from, Block *const *successors, int count) {
  const Waiting *first = stop_first_waiting(from);
  Stop *next = first ? first->stop : LIST_LAST(parting->schedule->stops);
  for (int i = 0; i < count; i++) {
    Stop *target = schedule_target(parting->schedule, from->block, successors[i]);
    target->is_join |= stop_waits_for(from, target);
    if (!target->is_doomed && target->place < next->place) next = target;
  }
  const Instruction *branch = count > 1 || !first ? from->block->last : first->branch;
  carry_waiting(parting, from, next);
  for (int i = 0; i < count; i++) {
    Stop *target = schedule_target(parting->schedule, from->block, successors[i]);
    if (!target->is_doomed && (count > 1 || target != next))
      add_waiting(parting, next, (Waiting){target, 2 * from->place + 1, branch});
  }
}

static void pass_stop(Parting *parting, Stop *stop, const bool *varies) {
  const Schedule *schedule = parting->schedule;
  const Block *block = stop->block;
  if (stop_waits_for(stop, stop) && !stop_is_whole(stop)) carry_waiting(parting, stop, stop_first_waiting(stop)->stop);
  if (stop->is_latch) {
    stop->is_ragged = !stop_is_whole(stop);
    carry_waiting(parting, stop, stop->anchor);
  } else if (block->last->op == OP_RETURN) {
    take_edges(parting, stop, (Block *[]){NULL}, 1);
  } else if (varies[block->last->id] && schedule_can_part(schedule, block)) {
    take_edges(parting, stop, block->successors.items, block->successors.count);
  } else {
    FOR_EACH (successor, block->successors)
      if (!schedule->of_block[successor->index]->is_doomed) take_edges(parting, stop, &successor, 1);
  }
}

void schedule_part(Schedule *schedule, const bool *varies) {
  Parting parting = {schedule, schedule->stops.items[0]->block->function->arena, true};
  FOR_EACH (stop, schedule->stops) stop->waiting.count = 0;
  while (parting.changed) {
    parting.changed = false;
    FOR_EACH (stop, schedule->stops)
      if (stop->block && !stop->is_doomed) pass_stop(&parting, stop, varies);
  }
}

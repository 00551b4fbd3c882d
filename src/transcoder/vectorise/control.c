/* control.c: the blocks of a function in the order of their schedule, each with the mask of the lanes that reach it.
 * A uniform branch stays a branch. A divergent one becomes masks, and the phis behind it selections:
 *
 *   if (c) x = f();              m1 = lanes & c;  if (any(m1)) x = f(m1);
 *   else x = g();         ->     m2 = lanes & ~c; if (any(m2)) x = select(m2, g(m2), x);
 *
 * A block that may have no lanes is skipped when it has none, so what is uniform in it needs no mask. One lane alone
 * runs a block that must end in a fault, in scalar code.
 * Limits: those of analysis/schedule.h. */
#include "vectorise/lowering.h"

#include "types/types.h"

enum { MOST_CHEAP_SIZE = 8 };

typedef struct {
  Block *arrival, *body; /* one, unless the mask has to be tested first */
  Instruction *mask;     /* a slot, which is its anchor's if it has all of that one's lanes */
  LIST(const Stop *) anchored;
} LoweredStop;

struct Control {
  Lowering *lowering;
  const Schedule *schedule;
  LoweredStop *lowered;
  Instruction **incoming;     /* by id: the slot in which the edges leave the value of a phi */
  Instruction *result, *lane; /* slots */
  const Stop *stop;           /* being written */
  Block *next_failing;        /* on a way to a fault that the gang outlives: where the next lane starts on it */
};

static void write_block(Control *control, const Stop *stop);

static Instruction *any_lane(Builder *builder, Instruction *mask) {
  return build_intrinsic(builder, INTRINSIC_GANG_ANY, builder->universe->boolean, OPERANDS(mask));
}

static Instruction *incoming_slot(Control *control, const Instruction *phi) {
  Lowering *lowering = control->lowering;
  Instruction **slot = &control->incoming[phi->id];
  if (!*slot)
    *slot = build_slot(&lowering->builder, lowering_type(phi->type, lowering->strides[phi->id]),
                       phi->variable ? phi->variable->text : NULL);
  return *slot;
}

/* `joins` says that other lanes may have left their values there before. */
static void store_incoming(Lowering *lowering, Instruction *slot, const Instruction *user, int index, Instruction *mask,
                           bool is_vector, bool joins) {
  Builder *builder = &lowering->builder;
  Instruction *value = (is_vector ? lowering_vector : lowering_operand)(lowering, user, index);
  if (joins) value = lowering_select(lowering, mask, value, build_load(builder, slot));
  build(builder, OP_STORE, NULL, slot, value);
}

static void enter_lane(Control *control, Instruction *mask) {
  Builder *builder = &control->lowering->builder;
  control->lowering->lane =
      build_intrinsic(builder, INTRINSIC_GANG_ENTER_LANE, builder->universe->int32, OPERANDS(mask));
  build_store(builder, control->lane, control->lowering->lane);
}

/* Leaves these lanes waiting at the target of an edge, and returns that. */
static const Stop *take_edge(Control *control, const Stop *from, const Block *successor, Instruction *mask) {
  Lowering *lowering = control->lowering;
  Builder *builder = &lowering->builder;
  const Stop *target = schedule_target(control->schedule, from->block, successor);
  bool joins = stop_waits_for(from, target);
  Instruction *lane = lowering->lane;
  if (target->must_fault && !lane) enter_lane(control, mask);
  int edge = block_predecessor_index(successor, from->block);
  for (const Instruction *phi = successor->first; phi->op == OP_PHI; phi = phi->next)
    store_incoming(lowering, incoming_slot(control, phi), phi, edge, mask, lowering->strides[phi->id] == STRIDE_VARIES,
                   joins);
  lowering->lane = lane;
  if (target->must_fault || stop_is_converged(target)) return target;
  Instruction *slot = control->lowered[target->index].mask;
  build_store(builder, slot,
              joins ? lowering_binary(lowering, mask->type, OP_OR, build_load(builder, slot), mask) : mask);
  return target;
}

/* Goes to the first stop at which lanes may wait. */
static void go_on(Control *control, const Stop *from, const Stop *target) {
  const Waiting *first = target->must_fault ? NULL : stop_first_waiting(from);
  if (first && first->stop->index < target->index) target = first->stop;
  build_jump(&control->lowering->builder, control->lowered[target->index].arrival);
}

static Instruction *surviving(Lowering *lowering, Instruction *mask) {
  Instruction *survivors = lowering_add(lowering, INTRINSIC_GANG_SURVIVORS, mask->type, OPERANDS(NULL));
  return lowering_binary(lowering, mask->type, OP_AND, mask, survivors);
}

/* Goes to `target` if the mask in the slot has lanes. */
static void go_if_any(Builder *builder, Instruction *slot, Block *target) {
  Block *otherwise = block_new(builder->function);
  build_branch(builder, any_lane(builder, build_load(builder, slot)), target, otherwise);
  builder->block = otherwise;
}

Block *control_open_failure(Lowering *lowering, Instruction *suspicion) {
  Builder *builder = &lowering->builder;
  Block *fails = block_new(builder->function), *rest = block_new(builder->function);
  build_branch(builder, suspicion, fails, rest);
  builder->block = fails;
  return rest;
}

/* The running lanes are in the masks of this stop and its anchors. If none is left, those that wait take over. */
static void leave_failed(Control *control, Block *rest) {
  Lowering *lowering = control->lowering;
  Builder *builder = &lowering->builder;
  const Stop *from = control->stop, *end = LIST_LAST(control->schedule->stops);
  for (const Stop *stop = from;; stop = stop->anchor) {
    Instruction *slot = control->lowered[stop->index].mask;
    if (stop->anchor && slot == control->lowered[stop->anchor->index].mask) continue;
    build_store(builder, slot, surviving(lowering, build_load(builder, slot)));
    if (!stop->anchor) break;
  }
  if (rest) go_if_any(builder, control->lowered[from->index].mask, rest);
  for (int i = from->index + 1; i < end->index; i++)
    if (stop_waits_for(from, control->schedule->stops.items[i]))
      go_if_any(builder, control->lowered[i].mask, control->lowered[i].body);
  build_jump(builder, control->lowered[end->index].body);
}

void control_close_failure(Lowering *lowering, Block *rest) {
  Control *control = lowering->control;
  Builder *builder = &lowering->builder;
  if (control->next_failing)
    build_jump(builder, control->next_failing);
  else
    leave_failed(control, rest);
  builder->block = rest;
  if (!control->next_failing) lowering->mask = build_load(builder, control->lowered[control->stop->index].mask);
}

void control_drop_failed(Lowering *lowering) {
  Builder *builder = &lowering->builder;
  Instruction *has_failed =
      build_intrinsic(builder, INTRINSIC_GANG_HAS_FAILED, builder->universe->boolean, OPERANDS(lowering->mask));
  control_close_failure(lowering, control_open_failure(lowering, has_failed));
}

static bool survives(const Control *control, const Instruction *source) {
  const Lowering *lowering = control->lowering;
  if (uniformity_must_fault(lowering->uniformity, source->block)) return control->next_failing;
  return lowering->survives_all || (lowering->survived && lowering->survived[source->id]);
}

/* Each lane in turn takes the edge, to a copy of all that follows it. Without `from`, that is the whole function. */
static void fail_each_lane(Control *control, const Stop *from, const Block *faulting, Instruction *mask) {
  Lowering *lowering = control->lowering;
  Builder *builder = &lowering->builder;
  Control own = *control;
  own.next_failing = block_new(builder->function);
  own.lowered = NEW_ARRAY(lowering->arena, LoweredStop, own.schedule->stops.count);
  build_jump(builder, own.next_failing);
  builder->block = own.next_failing;
  Instruction *left = surviving(lowering, mask);
  Block *done = control_open_failure(lowering, any_lane(builder, left));
  Lowering before = *lowering;
  lowering->control = &own;
  lowering->lane = build_intrinsic(builder, INTRINSIC_GANG_FIRST, builder->universe->int32, OPERANDS(left));
  lowering->mask = build_intrinsic(builder, INTRINSIC_GANG_ONLY_LANE, mask->type, OPERANDS(lowering->lane));
  build_store(builder, own.lane, lowering->lane);
  if (from) take_edge(&own, from, faulting, lowering->mask);
  own.lowered[own.schedule->of_block[faulting->index]->index].arrival = builder->block;
  FOR_EACH (stop, own.schedule->stops) {
    if (!own.lowered[stop_index].arrival) continue;
    FOR_EACH (successor, stop->block->successors) {
      LoweredStop *lowered = &own.lowered[own.schedule->of_block[successor->index]->index];
      if (!lowered->arrival) lowered->arrival = block_new(builder->function);
    }
    builder->block = own.lowered[stop_index].arrival;
    write_block(&own, stop);
  }
  before.variables = lowering->variables;
  *lowering = before;
  builder->block = done;
}

static void write_uniform_branch(Control *control, const Stop *stop) {
  Lowering *lowering = control->lowering;
  Builder *builder = &lowering->builder;
  Block *from = lowering_scalar(lowering, stop->block->last)->block;
  FOR_EACH (successor, stop->block->successors) {
    block_add_edge(from, builder->block = block_new(builder->function));
    if (!stop->must_fault && uniformity_must_fault(lowering->uniformity, successor) &&
        survives(control, stop->block->last)) {
      fail_each_lane(control, stop, successor, lowering->mask);
      leave_failed(control, NULL);
    } else {
      go_on(control, stop, take_edge(control, stop, successor, lowering->mask));
    }
  }
}

static Instruction **edge_masks(Lowering *lowering, const Instruction *branch) {
  Instruction **masks = NEW_ARRAY(lowering->arena, Instruction *, branch->block->successors.count);
  Instruction *mask = lowering->mask, *value = lowering_vector(lowering, branch, 0), *taken = NULL;
  if (branch->op == OP_BRANCH) {
    masks[0] = lowering_binary(lowering, mask->type, OP_AND, mask, value);
    masks[1] = lowering_without(lowering, mask, value);
    return masks;
  }
  for (int number = 0; number < branch->integer; number++) {
    Instruction **arm = &masks[branch->cases[number]];
    if (arm == masks) continue;
    Instruction *match =
        lowering_binary(lowering, mask->type, OP_EQUAL, value, build_int32(&lowering->builder, number));
    *arm = *arm ? lowering_binary(lowering, mask->type, OP_OR, *arm, match) : match;
  }
  for (int i = 1; i < branch->block->successors.count; i++) {
    masks[i] = lowering_binary(lowering, mask->type, OP_AND, mask, masks[i]);
    taken = taken ? lowering_binary(lowering, mask->type, OP_OR, taken, masks[i]) : masks[i];
  }
  masks[0] = taken ? lowering_without(lowering, mask, taken) : mask;
  return masks;
}

static void write_varying_branch(Control *control, const Stop *stop) {
  Lowering *lowering = control->lowering;
  Builder *builder = &lowering->builder;
  Instruction **masks = edge_masks(lowering, stop->block->last);
  FOR_EACH (successor, stop->block->successors) {
    if (!uniformity_must_fault(lowering->uniformity, successor)) continue;
    Instruction *failing = masks[successor_index];
    if (survives(control, stop->block->last)) {
      Block *rest = control_open_failure(
          lowering, build_intrinsic(builder, INTRINSIC_GANG_ANY_RARELY, builder->universe->boolean, OPERANDS(failing)));
      fail_each_lane(control, stop, successor, failing);
      control_close_failure(lowering, rest);
    } else {
      Block *rest = control_open_failure(lowering, any_lane(builder, failing));
      go_on(control, stop, take_edge(control, stop, successor, failing));
      builder->block = rest;
    }
  }
  bool diverges = schedule_can_diverge(control->schedule, stop->block);
  const Stop *first = LIST_LAST(control->schedule->stops);
  FOR_EACH (successor, stop->block->successors) {
    if (uniformity_must_fault(lowering->uniformity, successor)) continue;
    const Stop *target = take_edge(control, stop, successor, diverges ? masks[successor_index] : lowering->mask);
    if (target->index < first->index) first = target;
  }
  go_on(control, stop, first);
}

static void write_terminator(Control *control, const Stop *stop) {
  Lowering *lowering = control->lowering;
  const Instruction *last = stop->block->last;
  const Stop *end = LIST_LAST(control->schedule->stops);
  if (last->op == OP_RETURN) {
    if (last->operands.count)
      store_incoming(lowering, control->result, last, 0, lowering->mask, lowering->uniformity->result_varies,
                     stop_waits_for(stop, end));
    go_on(control, stop, end);
  } else if (last->op == OP_THROW && control->next_failing) {
    lowering_instruction(lowering, last);
    build(&lowering->builder, OP_UNREACHABLE, NULL, NULL, NULL);
  } else if (lowering->uniformity->varies[last->id] && !stop->must_fault) {
    write_varying_branch(control, stop);
  } else {
    write_uniform_branch(control, stop);
  }
}

static void clear(Builder *builder, Instruction *slot) {
  build_store(builder, slot, build_constant(builder, slot->type->element, 0));
}

/* No lanes wait yet at the stops that this one is the anchor of. */
static void clear_anchored(Control *control, const LoweredStop *lowered) {
  Builder *builder = &control->lowering->builder;
  FOR_EACH (stop, lowered->anchored) {
    if (!stop_is_converged(stop)) clear(builder, control->lowered[stop->index].mask);
    if (!stop->is_join || stop->is_latch) continue;
    for (const Instruction *phi = stop->block->first; phi->op == OP_PHI; phi = phi->next)
      clear(builder, incoming_slot(control, phi));
  }
}

static void write_block(Control *control, const Stop *stop) {
  Lowering *lowering = control->lowering;
  Builder *builder = &lowering->builder;
  control->stop = stop;
  lowering->block = stop->block;
  lowering->lane = stop->must_fault ? build_load(builder, control->lane) : NULL;
  clear_anchored(control, &control->lowered[stop->index]);
  FOR_EACH_INSTRUCTION (instruction, stop->block) {
    builder->position = instruction->position;
    /* Only an attempt gives the thread the index of the lane that goes on alone. */
    int attempted = stop->must_fault ? EFFECT_FAULTS | EFFECT_THREAD : EFFECT_FAULTS;
    lowering->survives = instruction_effects(instruction) & attempted && survives(control, instruction);
    /* The way to a fault may be written several times. */
    lowering->value_slots[instruction->id] = NULL;
    if (instruction == stop->block->last) break;
    Instruction *value = instruction->op == OP_PHI ? build_load(builder, incoming_slot(control, instruction))
                                                   : lowering_instruction(lowering, instruction);
    if (instruction->users.count) lowering_define(lowering, instruction, value);
  }
  write_terminator(control, stop);
}

static void end_if_failed(Lowering *lowering) {
  if (lowering->survived) lowering_add(lowering, INTRINSIC_GANG_END_IF_FAILED, NULL, OPERANDS(NULL));
}

static void write_stop(Control *control, const Stop *stop) {
  Lowering *lowering = control->lowering;
  Builder *builder = &lowering->builder;
  const LoweredStop *lowered = &control->lowered[stop->index];
  builder->block = lowered->arrival;
  if (lowered->arrival != lowered->body)
    build_branch(builder, any_lane(builder, build_load(builder, lowered->mask)), lowered->body,
                 control->lowered[stop_first_waiting(stop)->stop->index].arrival);
  builder->block = lowered->body;
  lowering->mask = build_load(builder, lowered->mask);
  if (!stop->block) {
    end_if_failed(lowering);
    build(builder, OP_RETURN, NULL, control->result ? build_load(builder, control->result) : NULL, NULL);
  } else if (stop->is_latch) {
    const LoweredStop *header = &control->lowered[stop->anchor->index];
    if (stop->has_divergent_exit) build_store(builder, header->mask, lowering->mask);
    if (lowering->state && barriers_wants_pauses(lowering, stop->block)) {
      end_if_failed(lowering);
      barriers_pause(lowering);
    }
    build_jump(builder, header->body);
  } else {
    write_block(control, stop);
  }
}

/* Running it without lanes does no harm, and costs less than a test that the processor may guess wrong. */
static bool is_cheap_to_run(const Control *control, const Stop *stop) {
  const Block *block = stop->block;
  if (stop->is_latch || (block->last->op != OP_JUMP && block->last->op != OP_RETURN)) return false;
  const Block *next = block->successors.count ? SUCCESSOR(block, 0) : NULL;
  if (!stop_waits_for(stop, schedule_target(control->schedule, block, next))) return false;
  int size = 0;
  for (const Instruction *instruction = block->first; instruction != block->last; instruction = instruction->next) {
    Opcode op = instruction->op;
    bool is_cheap = op == OP_PHI || opcode_is(op, CLASS_COMPUTATION | CLASS_ADDRESS | CLASS_PART);
    /* These may trap, or take the lanes one by one. */
    if (!is_cheap || opcode_is(op, CLASS_DIVISION) || op == OP_DIMENSION || ++size > MOST_CHEAP_SIZE) return false;
    if (instruction_is_comparison(instruction) && !type_is_scalar(OPERAND(instruction, 0)->type)) return false;
  }
  return true;
}

static void declare_stops(Control *control) {
  Builder *builder = &control->lowering->builder;
  Function *function = builder->function;
  control->lowered = NEW_ARRAY(function->arena, LoweredStop, control->schedule->stops.count);
  FOR_EACH (stop, control->schedule->stops) {
    LoweredStop *lowered = &control->lowered[stop_index],
                *anchor = stop->anchor ? &control->lowered[stop->anchor->index] : NULL;
    bool has_own_mask = !stop_is_converged(stop) && !stop->must_fault;
    lowered->arrival = block_new(function);
    lowered->body = has_own_mask && stop_waits_for(stop, stop) && !is_cheap_to_run(control, stop) ? block_new(function)
                                                                                                  : lowered->arrival;
    lowered->mask = has_own_mask || !anchor
                        ? build_slot(builder, control->lowering->mask->type, anchor ? "active" : NULL)
                        : anchor->mask;
    if (anchor && stop->block && !stop->must_fault) LIST_PUSH(function->arena, anchor->anchored, stop);
  }
}

/* Before the first block: the storage of the locals, which has to be at hand in all others. */
static void write_prologue(Control *control) {
  Lowering *lowering = control->lowering;
  Builder *builder = &lowering->builder;
  build_store(builder, control->lowered[0].mask, lowering->mask);
  FOR_EACH_IN_FUNCTION (instruction, lowering->uniformity->function) {
    FOR_EACH (slot, instruction->operands)
      if (slot->op == OP_SLOT && !lowering->values[slot->id]) lowering_slot(lowering, slot);
    if (instruction->flags & FLAG_ON_STACK && lowering->uniformity->varies[instruction->id] &&
        !uniformity_must_fault(lowering->uniformity, instruction->block))
      lowering_reserve(lowering, instruction);
  }
  const Stop *first = control->schedule->stops.items[0];
  if (first->must_fault && lowering->survives_all) {
    fail_each_lane(control, NULL, first->block, lowering->mask);
    first = LIST_LAST(control->schedule->stops);
  } else if (first->must_fault) {
    enter_lane(control, lowering->mask);
  }
  build_jump(builder, control->lowered[first->index].arrival);
}

static int count_returns(const Function *function) {
  int count = 0;
  FOR_EACH_BLOCK (block, function) count += block->last->op == OP_RETURN;
  return count;
}

void control_write(Lowering *lowering) {
  Builder *builder = &lowering->builder;
  const Function *source = lowering->uniformity->function;
  Type *result = builder->function->result;
  Control control = {.lowering = lowering,
                     .schedule = &lowering->uniformity->schedule,
                     .incoming = NEW_ARRAY(lowering->arena, Instruction *, source->id_limit)};
  if (result->kind != TYPE_VOID)
    control.result = build_slot(builder, result, count_returns(source) > 1 ? "result" : NULL);
  control.lane = build_slot(builder, builder->universe->int32, "lane");
  lowering->control = &control;
  declare_stops(&control);
  write_prologue(&control);
  FOR_EACH (stop, control.schedule->stops) write_stop(&control, stop);
}

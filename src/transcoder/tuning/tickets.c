#include "tuning/tickets.h"

#include "ir/control.h"
#include "ir/graph.h"
#include "tuning/fences.h"
#include "tuning/remarks.h"
#include "types/types.h"

/* Of the dry run, in instructions. */
enum { MOST_COST = 150, SLOW_COST = 20 };

static bool is_ticket(Nest *nest, const Instruction *atomic) {
  return instruction_is_intrinsic(atomic, INTRINSIC_ATOMIC_ADD) && atomic->users.count &&
         nest_is_invariant(nest, OPERAND(atomic, 0));
}

static bool is_in_dry_run(Nest *nest, const Instruction *instruction) {
  for (const Block *block = instruction->block; block; block = block->dominator) {
    const Instruction *earlier = block == instruction->block ? instruction->previous : block->last;
    for (; earlier; earlier = earlier->previous)
      if (is_ticket(nest, earlier)) return false;
    if (!block->index) break;
  }
  return true;
}

/* What a fault says of an object is its type. */
static bool can_outlive(const Instruction *check) {
  for (int i = 1; i < check->operands.count; i++)
    if (!type_is_integer(OPERAND(check, i)->type)) return false;
  return check->op == OP_CHECK || check->op == OP_CHECK_INDEX || check->op == OP_CHECK_NULL;
}

static const char *find_obstacle_in_code(Nest *nest) {
  if (nest->tree.axis_count != 1 || OPERAND(nest->call, 0)->type->kind != TYPE_INT32)
    return "its loop has two dimensions or a long index";
  int cost = 0;
  FOR_EACH_IN_FUNCTION (instruction, nest->function) {
    if (instruction_effects(instruction) & EFFECT_FAULTS && !can_outlive(instruction)) return "the loop may throw";
    if (!is_in_dry_run(nest, instruction)) continue;
    cost += instruction->op == OP_NATIVE ? SLOW_COST : 1;
    if (instruction->block->loop || instruction_is_call(instruction) || cost > MOST_COST)
      return "the way to it is long, or has a loop";
  }
  return NULL;
}

static const char *find_obstacle_in_pair(Guard *guard, const MemoryAccess *first, const MemoryAccess *second,
                                         bool is_trial) {
  Nest *nest = guard->nest;
  const Instruction *one = first->instruction, *other = second->instruction;
  if (is_ticket(nest, other))
    return is_ticket(nest, one) ? instruction_may_reach(one, other) ? "an iteration may take several" : NULL
           : accesses_never_meet(guard, first, second, is_trial) ? NULL
                                                                 : "the loop uses the counter in another way too";
  if (is_ticket(nest, one) || !instruction_observes_memory(one) || !is_in_dry_run(nest, one)) return NULL;
  return second->writes && !accesses_never_meet(guard, first, second, is_trial)
             ? "it may depend on what the loop writes"
             : NULL;
}

static const char *find_obstacle_in_memory(Guard *guard, const MemoryAccesses *accesses, bool is_trial) {
  for (int i = 0; i < accesses->all.count; i++) {
    for (int j = 0; j < accesses->all.count; j++) {
      const char *obstacle = find_obstacle_in_pair(guard, &accesses->all.items[i], &accesses->all.items[j], is_trial);
      if (obstacle) return obstacle;
    }
  }
  return NULL;
}

void tickets_find(Guard *guard, const MemoryAccesses *accesses, Views *views) {
  Nest *nest = guard->nest;
  View all = {0};
  for (int i = 0; i < accesses->all.count; i++)
    if (is_ticket(nest, accesses->all.items[i].instruction))
      LIST_PUSH(nest->arena, all.accesses, &accesses->all.items[i]);
  if (!all.accesses.count) return;
  const char *obstacle = find_obstacle_in_code(nest);
  if (!obstacle) obstacle = find_obstacle_in_memory(guard, accesses, true);
  if (obstacle) {
    views->atomic_reason = obstacle;
    return;
  }
  find_obstacle_in_memory(guard, accesses, false);
  FOR_EACH (ticket, all.accesses) {
    View view = {.kind = VIEW_TICKETS};
    LIST_PUSH(nest->arena, view.accesses, ticket);
    LIST_PUSH(nest->arena, views->all, view);
  }
}

/* Splits the block where the builder stands, and leaves the builder on the way of a true condition. */
static Block *branch_ahead(Builder *builder, Instruction *condition) {
  Block *rest = build_split(builder), *taken = block_new(builder->function);
  build_branch(builder, condition, taken, rest);
  builder->block = taken;
  return rest;
}

static Instruction *build_not(Builder *builder, Instruction *condition) {
  return build(builder, OP_NOT, condition->type, condition, NULL);
}

static void skip_in_dry_run(Instruction *write, Instruction *is_counting) {
  Builder builder = builder_before(write);
  Block *rest = branch_ahead(&builder, build_not(&builder, is_counting));
  instruction_remove(write);
  instruction_insert(write, builder.block, NULL);
  build_jump(&builder, rest);
}

static Instruction *build_passes(Builder *builder, const Instruction *check) {
  Type *boolean = builder->universe->boolean;
  Instruction *first = OPERAND(check, 0), *values[2];
  if (check->op == OP_CHECK_INDEX)
    return build_intrinsic(builder, INTRINSIC_PASSES_INDEX, boolean, OPERANDS(first, OPERAND(check, 1)));
  for (int i = 0; i < COUNT_OF(values); i++)
    values[i] = i + 1 < check->operands.count ? OPERAND(check, i + 1) : build_int32(builder, 0);
  bool is_for_null = check->op == OP_CHECK_NULL;
  Instruction *condition = is_for_null ? build_not(builder, build_is_null(builder, first)) : first;
  Instruction *kind = build_int32(builder, is_for_null ? HYB_FAULT_NULL : check->integer);
  return build_intrinsic(builder, INTRINSIC_PASSES, boolean, OPERANDS(condition, kind, values[0], values[1]));
}

static void outlive(Instruction *check) {
  Builder builder = builder_before(check);
  branch_ahead(&builder, build_not(&builder, build_passes(&builder, check)));
  build_return(&builder, NULL);
  instruction_remove(check);
}

static void count_ahead(Guard *guard, Instruction *ticket, int number, Instruction *is_counting) {
  Nest *nest = guard->nest;
  Instruction *counter = OPERAND(ticket, 0), *amount = OPERAND(ticket, 1);
  bool has_step = amount->op == OP_CONSTANT && amount->integer == (int32_t)amount->integer;
  Instruction *step = build_int32(&guard->builder, has_step ? amount->integer : 0);
  Instruction *own = view_pass(guard, INTRINSIC_VIEW_TICKETS,
                               OPERANDS(guard_value(guard, counter), build_int32(&guard->builder, number), step),
                               text_format(nest->arena, "own_%s", nest_name(nest, counter)));
  Builder builder = builder_before(ticket);
  Instruction **operands = OPERANDS(own, amount);
  branch_ahead(&builder, is_counting);
  build_intrinsic(&builder, INTRINSIC_COUNT_TICKET, NULL, operands);
  build_return(&builder, NULL);
  builder = builder_before(ticket);
  instruction_replace(ticket, build_intrinsic(&builder, INTRINSIC_COUNTED_TICKET, ticket->type, operands));
}

static void add_dry_run(Guard *guard, const MemoryAccesses *accesses, InstructionList tickets) {
  Nest *nest = guard->nest;
  InstructionList writes = {0}, checks = {0};
  FOR_EACH (access, accesses->all)
    if (access.writes && !is_ticket(nest, access.instruction) && is_in_dry_run(nest, access.instruction))
      LIST_PUSH(nest->arena, writes, access.instruction);
  FOR_EACH_IN_FUNCTION (check, nest->function)
    if (instruction_effects(check) & EFFECT_FAULTS) LIST_PUSH(nest->arena, checks, check);
  Instruction *is_counting =
      nest_pass(nest, build_intrinsic_draft(&guard->builder, INTRINSIC_VIEW_COUNTING, guard->builder.universe->boolean),
                "is_counting");
  FOR_EACH (write, writes) skip_in_dry_run(write, is_counting);
  FOR_EACH (check, checks) outlive(check);
  FOR_EACH (ticket, tickets) count_ahead(guard, ticket, ticket_index, is_counting);
}

bool tickets_apply(Guard *guard, const MemoryAccesses *accesses, const Views *views) {
  Nest *nest = guard->nest;
  bool is_for_gpu = nest->function->program->target.is_gpu, has_batches = views_count(views, VIEW_TICKETS);
  if (!has_batches && (!is_for_gpu || nest->entry->mode == HYB_MODE_BLOCKS)) return false;
  InstructionList tickets = {0};
  StringList names = {0};
  FOR_EACH (access, accesses->all) {
    if (!is_ticket(nest, access.instruction)) continue;
    LIST_PUSH(nest->arena, tickets, access.instruction);
    LIST_PUSH(nest->arena, names, nest_name(nest, access.element));
  }
  const char *taker = !has_batches ? "warp" : is_for_gpu ? "block" : "worker";
  remark_names(nest, text_format(nest->arena, "each %s takes its tickets at once from", taker), names);
  if (has_batches) {
    add_dry_run(guard, accesses, tickets);
  } else {
    FOR_EACH (ticket, tickets) instruction_make_intrinsic(ticket, INTRINSIC_TAKE_TICKET);
  }
  return tickets.count;
}

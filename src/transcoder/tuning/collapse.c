#include "tuning/collapse.h"

#include "ir/control.h"
#include "ir/graph.h"
#include "tuning/axes.h"
#include "tuning/checks.h"
#include "tuning/costs.h"
#include "tuning/fences.h"
#include "tuning/independence.h"
#include "tuning/inner_loops.h"
#include "tuning/loop_copy.h"
#include "tuning/remarks.h"
#include "types/types.h"

/* Shorter loops are better unrolled. */
enum { LEAST_TRIPS = 8 };
/* In instructions: what each thread may repeat, beyond a multiple of its own share. */
enum { FREE_REPETITION = 60, MOST_REPETITION = 4 };

typedef struct {
  Guard *guard;
  Nest *nest;
  MemoryAccesses accesses;
  AxisList axes;
  const char *reason; /* why the first loop that was tried is no axis */
} Collapse;

/* Which loops make an axis */

static bool lets_values_out(const Loop *loop) {
  FOR_EACH (block, loop->blocks) {
    FOR_EACH_INSTRUCTION (value, block) {
      FOR_EACH (user, value->users)
        if (!loop_defines(loop, user) && !block_faults(user->block) && !loop_is_invariant(loop, value)) return true;
    }
  }
  return false;
}

static const char *obstacle_in(const Loop *loop) {
  if (!loop_is_canonical(loop) || !loop->entering || loop->has_early_exit)
    return "an inner loop has no plain trip count";
  FOR_EACH_INSTRUCTION (instruction, loop->header) {
    if (instruction->op == OP_PHI && instruction != loop->trips.counter)
      return "an inner loop carries a value from one iteration to the next";
    if (instruction_effects(instruction) & ~(EFFECT_THREAD | EFFECT_INDEX))
      return "an inner loop has no plain trip count";
  }
  if (lets_values_out(loop) || !loop_keeps_locals_inside(loop)) return "an inner loop leaves a value for later code";
  return NULL;
}

/* If both bounds moved, most of the hull might lie outside them. */
static bool find_hull(Guard *guard, const Loop *loop, Axis *axis) {
  Prover *prover = &guard->prover;
  prover_start(prover);
  FactList facts = facts_at(prover, loop->entering);
  Range first = range_of(prover, loop->trips.first, facts), limit = range_of(prover, loop->trips.limit, facts);
  axis->first = first.low;
  axis->limit = limit.high;
  return first.is_known && limit.is_known && !first.is_loose && !limit.is_loose &&
         (range_is_point(first) || range_is_point(limit));
}

static void gather_loops(Collapse *collapse, Axis *axis, const Loop *parent) {
  FOR_EACH (loop, parent->children) {
    Axis own = {0};
    if (!obstacle_in(loop) && find_hull(collapse->guard, loop, &own) && linear_equal(own.first, axis->first) &&
        linear_equal(own.limit, axis->limit) && !axes_have_loop(collapse->axes, loop) &&
        !loop_has_block(loop, axis->loops.items[0]->header)) {
      guard_accept(collapse->guard);
      LIST_PUSH(collapse->nest->arena, axis->loops, loop);
    } else if (loop != axis->loops.items[0]) {
      gather_loops(collapse, axis, loop);
    }
  }
}

/* Whether it is sound */

/* The program has said so of one run of the loop, and that is all that the iteration does. */
static bool is_parallel_as_written(const Collapse *collapse, const Axis *axis) {
  const Loop *loop = axis->loops.items[0];
  if (axis->loops.count > 1) return false;
  for (const Loop *outer = loop; outer->header; outer = outer->parent)
    if (!outer->is_parallel) return false;
  FOR_EACH (access, collapse->accesses.all)
    if (!loop_defines(loop, access.instruction) && (access.writes || !(access.instruction->flags & FLAG_UNWRITTEN)))
      return false;
  return true;
}

/* A thread that faults drops its other cells, which would leave their iterations half done. */
static bool may_fault(const Function *function) {
  FOR_EACH_IN_FUNCTION (instruction, function)
    if (instruction_may_fault(instruction)) return true;
  return false;
}

static LoopAccess along(const Axis *axis, const MemoryAccess *access) {
  const Loop *loop = axis_loop_around(axis, access->instruction);
  return (LoopAccess){access, loop ? loop->trips.counter : NULL};
}

static const char *find_dependence(Collapse *collapse, const Axis *axis) {
  const MemoryAccess *all = collapse->accesses.all.items;
  for (int i = 0; i < collapse->accesses.all.count; i++) {
    for (int j = 0; j <= i; j++) {
      LoopAccess first = along(axis, &all[i]), second = along(axis, &all[j]);
      bool are_in_one_thread = !first.counter && !second.counter && all[i].writes && all[j].writes;
      bool are_alternatives = i != j && !instruction_may_reach(all[i].instruction, all[j].instruction) &&
                              !instruction_may_reach(all[j].instruction, all[i].instruction);
      if (are_in_one_thread || are_alternatives || accesses_commute(collapse->guard, &all[i], &all[j], NULL) ||
          subscripts_tie_counters(collapse->guard, first, second, NULL))
        continue;
      return text_format(collapse->nest->arena, "iterations of an inner loop may meet in '%s'",
                         nest_name(collapse->nest, all[all[i].writes ? i : j].element));
    }
  }
  return NULL;
}

/* Whether it pays */

static bool holds_axis_loop(const Axis *axis, const Loop *outer) {
  FOR_EACH (loop, axis->loops)
    if (loop_has_block(outer, loop->header)) return true;
  return false;
}

static bool repeats_much(const Collapse *collapse, const Axis *axis) {
  const Nest *nest = collapse->nest;
  int64_t repeated = 0, own = 0;
  FOR_EACH_IN_FUNCTION (instruction, nest->function) {
    int64_t cost = instruction_cost(instruction);
    for (const Loop *loop = loop_of_block(&nest->tree, instruction->block); loop && loop->header; loop = loop->parent)
      if (!holds_axis_loop(axis, loop) && !axes_have_loop(collapse->axes, loop)) cost = loop_weigh(loop, cost);
    *(axis_loop_around(axis, instruction) ? &own : &repeated) += cost;
  }
  return repeated > FREE_REPETITION + MOST_REPETITION * own;
}

static const char *try_axis(Collapse *collapse, Loop *seed, Axis *axis) {
  Guard *guard = collapse->guard;
  const char *obstacle = obstacle_in(seed);
  if (obstacle) return obstacle;
  if (!find_hull(guard, seed, axis)) return "the bounds of an inner loop are not known ahead";
  Linear count = linear_add(axis->limit, -1, axis->first);
  if (linear_highest(count) < LEAST_TRIPS) return "an inner loop is short";
  /* Some thread has to run the code around the loops. */
  if (!prover_need(&guard->prover, linear_constant(1), count)) return "an inner loop is short";
  guard_accept(guard);
  LIST_PUSH(collapse->nest->arena, axis->loops, seed);
  gather_loops(collapse, axis, collapse->nest->tree.axes[0]);
  if (may_fault(collapse->nest->function)) return "it may throw";
  if (repeats_much(collapse, axis)) return "each thread would have to repeat much of the outer loop's work";
  return is_parallel_as_written(collapse, axis) ? NULL : find_dependence(collapse, axis);
}

static bool writes_in(const Collapse *collapse, const Loop *loop) {
  FOR_EACH (access, collapse->accesses.all)
    if (access.writes && loop_defines(loop, access.instruction)) return true;
  return false;
}

static void find_axes(Collapse *collapse) {
  Guard *guard = collapse->guard;
  FOR_EACH (loop, collapse->nest->tree.loops) {
    if (axes_have_loop(collapse->axes, loop) || !writes_in(collapse, loop)) continue;
    int condition_count = guard->conditions.count, separation_count = guard->separations.count;
    Axis axis = {0};
    const char *reason = try_axis(collapse, loop, &axis);
    if (!reason) {
      LIST_PUSH(collapse->nest->arena, collapse->axes, axis);
      continue;
    }
    guard->conditions.count = condition_count;
    guard->separations.count = separation_count;
    if (!collapse->reason) collapse->reason = reason;
  }
}

/* The change */

static Instruction *is_within_bounds(Builder *builder, const Loop *loop, Instruction *index) {
  Instruction *limit = loop_copy_invariant(builder, loop, loop->trips.limit);
  return build(builder, OP_AND, builder->universe->boolean,
               build_exact(builder, OP_GREATER_EQUAL, index, loop->trips.first),
               build_exact(builder, OP_LESS, index, limit));
}

static void run_once(const Loop *loop, Instruction *index, bool is_tested) {
  Block *header = loop->header, *exit = loop_exit(loop);
  Builder builder = builder_before(header->last);
  Instruction *runs =
      is_tested ? is_within_bounds(&builder, loop, index) : build_constant(&builder, builder.universe->boolean, true);
  OPERAND(header->last, 0) = loop->tests.items[0].holds ? runs : build(&builder, OP_NOT, runs->type, runs, NULL);
  header->last->flags = 0;
  instruction_replace(loop->trips.counter, index);
  Block *end = block_insert_on_edge(header, exit);
  for (int i = header->predecessors.count - 1; i >= 0; i--)
    if (header->predecessors.items[i] != loop->entering)
      block_redirect(header->predecessors.items[i], header, end, header);
}

static bool has_fixed_bounds(Nest *nest, const Loop *loop) {
  return nest_is_invariant(nest, loop->trips.first) && nest_is_invariant(nest, loop->trips.limit);
}

/* Where one test at the start can send away the threads beyond a triangle, the loops around need not run for them. */
static bool return_early(const Collapse *collapse, const Axis *axis) {
  const Loop *seed = axis->loops.items[0], *outermost = seed;
  while (outermost->parent->header) outermost = outermost->parent;
  if (has_fixed_bounds(collapse->nest, seed) || !outermost->entering || outermost->entering->last->op != OP_JUMP ||
      loop_defines(outermost, seed->trips.first) || loop_defines(outermost, seed->trips.limit) ||
      is_parallel_as_written(collapse, axis))
    return false;
  FOR_EACH (loop, axis->loops)
    if (!affine_values_equal(loop->trips.first, seed->trips.first) ||
        !affine_values_equal(loop->trips.limit, seed->trips.limit) || !block_dominates(outermost->header, loop->header))
      return false;
  FOR_EACH (access, collapse->accesses.all)
    if (access.writes && !axis_loop_around(axis, access.instruction)) return false;
  return true;
}

static void write_early_return(const Axis *axis, Block *entering, const Loop *seed) {
  Builder builder = builder_before(entering->last);
  builder.position = seed->header->last->position;
  Instruction *is_within = is_within_bounds(&builder, seed, axis->index);
  Block *after = build_split(&builder), *away = block_new(builder.function);
  build_branch(&builder, is_within, after, away);
  builder.block = away;
  build_return(&builder, NULL);
}

static void apply(Collapse *collapse) {
  Nest *nest = collapse->nest;
  /* All questions come first, since the tree does not follow the changes. */
  typedef struct {
    const Axis *axis;
    Instruction *write;
  } LoneWrite;
  LIST(LoneWrite) lone_writes = {0};
  bool returns_early[MOST_AXES] = {0};
  Map tested = {0};
  for (int i = 0; i < collapse->axes.count; i++) {
    const Axis *axis = &collapse->axes.items[i];
    if (!axis->loops.count) continue;
    returns_early[i] = return_early(collapse, axis);
    FOR_EACH (loop, axis->loops)
      if (!returns_early[i] && !has_fixed_bounds(nest, loop)) map_add_pair(nest->arena, &tested, loop, NULL);
    FOR_EACH (access, collapse->accesses.all)
      if (access.writes && !axis_loop_around(axis, access.instruction))
        LIST_PUSH(nest->arena, lone_writes, ((LoneWrite){axis, access.instruction}));
  }
  axes_install(collapse->guard, collapse->axes);
  Block *starts[MOST_AXES] = {0};
  FOR_EACH (axis, collapse->axes) {
    const Loop *outermost = returns_early[axis_index] ? axis.loops.items[0] : NULL;
    while (outermost && outermost->parent->header) outermost = outermost->parent;
    starts[axis_index] = outermost ? outermost->entering : NULL;
    FOR_EACH (loop, axis.loops) run_once(loop, axis.index, map_get_pair(&tested, loop, NULL));
  }
  FOR_EACH (axis, collapse->axes)
    if (starts[axis_index]) write_early_return(&axis, starts[axis_index], axis.loops.items[0]);
  FOR_EACH (lone, lone_writes) {
    Builder builder = builder_before(lone.write);
    instruction_run_only_if(lone.write, build_exact(&builder, OP_EQUAL, lone.axis->index, lone.axis->start));
  }
}

bool collapse_nest(Guard *guard) {
  Nest *nest = guard->nest;
  /* Otherwise one loop's header may lead into the next, and a change to the first would go unseen by the second. */
  add_preheaders(nest);
  Collapse collapse = {.guard = guard, .nest = nest, .accesses = accesses_of(nest), .axes = axes_of_call(nest)};
  if (!independence_obstacle(nest, &collapse.accesses) && !collapse.accesses.has_claims) find_axes(&collapse);
  LoopMapping mapping = axes_arrange(nest, &collapse.accesses, &collapse.axes);
  if (mapping == MAPPING_AS_WRITTEN) {
    if (collapse.reason) remark_not_done(nest, "its inner loops get no threads of their own", collapse.reason);
    return false;
  }
  remark_axes(nest, collapse.axes, mapping);
  apply(&collapse);
  nest->call->mapping = mapping;
  return true;
}

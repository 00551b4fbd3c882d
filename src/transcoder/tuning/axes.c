#include "tuning/axes.h"

#include "tuning/costs.h"
#include "tuning/guard_code.h"

/* A store that misses its neighbours goes to memory in pieces, where a load would be served by the cache. */
enum { STORE_WEIGHT = 2 };
/* The threads of a shorter axis would wrap around within a sector. */
enum { LEAST_FAST_TRIPS = 2 };

AxisList axes_of_call(const Nest *nest) {
  AxisList axes = {0};
  for (int i = nest->tree.axis_count - 1; i >= 0; i--)
    LIST_PUSH(nest->arena, axes, ((Axis){.original = nest->tree.axes[i], .index = nest->tree.axes[i]->trips.counter}));
  return axes;
}

bool axes_have_loop(AxisList axes, const Loop *loop) {
  FOR_EACH (axis, axes) {
    FOR_EACH (member, axis.loops)
      if (member == loop) return true;
  }
  return false;
}

const Loop *axis_loop_around(const Axis *axis, const Instruction *instruction) {
  FOR_EACH (loop, axis->loops)
    if (loop_defines(loop, instruction)) return loop;
  return NULL;
}

const char *axis_name(const Nest *nest, const Axis *axis) {
  return nest_name(nest, (axis->original ? axis->original : axis->loops.items[0])->trips.counter);
}

static int sectors_along(Nest *nest, const Axis *axis, const MemoryAccess *access) {
  const Loop *loop = axis->original ? axis->original : axis_loop_around(axis, access->instruction);
  return loop ? access_sectors(nest, access, loop->trips.counter) : 1;
}

/* The memory traffic of a warp whose threads are neighbours along the axis. */
static int64_t traffic_along(Nest *nest, const MemoryAccesses *accesses, AxisList axes, const Axis *axis) {
  int64_t total = 0, trips = axis->original ? loop_constant_trips(axis->original) : -1;
  if (trips >= 0 && trips < LEAST_FAST_TRIPS) return INT64_MAX;
  FOR_EACH (access, accesses->all) {
    int64_t traffic = (int64_t)sectors_along(nest, axis, &access) * (access.writes ? STORE_WEIGHT : 1);
    for (const Loop *loop = loop_of_block(&nest->tree, access.instruction->block); loop && loop->header;
         loop = loop->parent)
      if (!axes_have_loop(axes, loop)) traffic = loop_weigh(loop, traffic);
    total += traffic;
  }
  return total;
}

static void move_to_end(AxisList *axes, int place) {
  Axis last = axes->items[place];
  LIST_REMOVE(*axes, place);
  axes->items[axes->count++] = last;
}

static int best_of_first(Nest *nest, const MemoryAccesses *accesses, AxisList axes, int count) {
  int best = 0;
  for (int i = 1; i < count; i++)
    if (traffic_along(nest, accesses, axes, &axes.items[i]) <= traffic_along(nest, accesses, axes, &axes.items[best]))
      best = i;
  return best;
}

/* It reads along the rows what it writes along the columns. */
static bool transposes(Nest *nest, const MemoryAccesses *accesses, const Axis *rows, const Axis *columns) {
  FOR_EACH (access, accesses->all) {
    const Loop *loop = loop_of_block(&nest->tree, access.instruction->block);
    if ((!loop || !loop->children.count) && sectors_along(nest, columns, &access) == SCATTERED_SECTORS &&
        access_is_coalesced(sectors_along(nest, rows, &access)))
      return true;
  }
  return false;
}

LoopMapping axes_arrange(Nest *nest, const MemoryAccesses *accesses, AxisList *axes) {
  if (axes->count == 1) return MAPPING_AS_WRITTEN;
  int fastest = best_of_first(nest, accesses, *axes, axes->count);
  bool is_changed = axes->count > nest->tree.axis_count || fastest != axes->count - 1;
  move_to_end(axes, fastest);
  /* The innermost of the others stay loops. */
  for (int i = axes->count - 2; axes->count > MOST_AXES; i--)
    if (!axes->items[i].original) LIST_REMOVE(*axes, i);
  bool has_inner_loop = false;
  FOR_EACH (loop, nest->tree.loops) has_inner_loop |= !axes_have_loop(*axes, loop);
  for (int rows = axes->count - 2; rows >= 0 && !has_inner_loop; rows--) {
    if (!transposes(nest, accesses, &axes->items[rows], &LIST_LAST(*axes))) continue;
    move_to_end(axes, rows);
    move_to_end(axes, axes->count - 2);
    return MAPPING_PATCHES;
  }
  /* Memory serves whole rows of threads better than the tiles that a loop as written gets. */
  is_changed |= nest->function->program->target.is_gpu && nest_cost(nest) < LOOP_COST;
  return is_changed ? MAPPING_COLLAPSED : MAPPING_AS_WRITTEN;
}

static Instruction *bound_of(Guard *guard, Instruction *as_written, Linear extreme) {
  if (nest_is_invariant(guard->nest, as_written)) return guard_value(guard, as_written);
  return build_convert(&guard->builder, guard_sum(guard, extreme), guard->builder.universe->int32);
}

void axes_install(Guard *guard, AxisList axes) {
  Nest *nest = guard->nest;
  InstructionList bounds = {0}, indices = {0};
  FOR_EACH (copy, axes) {
    Axis *axis = &axes.items[copy_index];
    const TripCount *trips = &(copy.original ? copy.original : copy.loops.items[0])->trips;
    Instruction *first = bound_of(guard, trips->first, copy.first);
    LIST_PUSH(nest->arena, bounds, first);
    LIST_PUSH(nest->arena, bounds, bound_of(guard, trips->limit, copy.limit));
    if (copy.original) continue;
    axis->start = nest_pass(nest, first, "first");
    axis->index = function_add_parameter(nest->function, first->type, axis_name(nest, axis));
  }
  for (int i = axes.count - 1; i >= 0; i--) LIST_PUSH(nest->arena, indices, axes.items[i].index);
  nest_set_axes(nest, bounds, indices);
}

#include "tuning/locality.h"

#include "tuning/checks.h"
#include "tuning/costs.h"
#include "tuning/remarks.h"

/* The lines that a loop as short as this touches are still in the cache for its next run. */
enum { SHORT_TRIPS = 16, LEAST_COLUMNS = 8 };

static bool is_short(const Loop *loop) {
  int64_t trips = loop->header ? loop_constant_trips(loop) : -1;
  return trips >= 0 && trips <= SHORT_TRIPS;
}

Locality locality_of(Nest *nest) {
  Locality locality = {.axis_count = nest->tree.axis_count};
  MemoryAccesses accesses = accesses_of(nest);
  FOR_EACH (access, accesses.all) {
    const Loop *loop = loop_of_block(&nest->tree, access.instruction->block), *fastest = NULL;
    double count = 1;
    for (loop = loop ? loop : nest->tree.axes[0]; loop; loop = loop->parent) {
      count *= (double)loop_weigh(loop, 1);
      if (!fastest && loop->trips.counter && !is_short(loop)) fastest = loop;
    }
    if (fastest && access_sectors(nest, &access, fastest->trips.counter) == SCATTERED_SECTORS)
      locality.scattered += count;
  }
  return locality;
}

static bool ask_for_columns(Guard *guard) {
  Prover *prover = &guard->prover;
  const TripCount *columns = &guard->nest->tree.axes[0]->trips;
  prover_start(prover);
  Range count =
      range_add(range_of(prover, columns->limit, (FactList){0}), -1, range_of(prover, columns->first, (FactList){0}));
  if (!range_is_at_least(prover, count, LEAST_COLUMNS)) return false;
  guard_accept(guard);
  return true;
}

static const char *find_obstacle(Guard *collapsed, Locality before) {
  Nest *nest = collapsed->nest;
  Locality after = locality_of(nest);
  FOR_EACH_IN_FUNCTION (instruction, nest->function)
    if (after.axis_count > before.axis_count && instruction_may_fault(instruction)) return "it may throw";
  bool is_no_worse = nest->function->program->target.has_gangs && after.scattered <= before.scattered;
  if (nest->call->mapping != MAPPING_PATCHES && after.scattered >= before.scattered && !is_no_worse)
    return "no other would suit the cache better";
  return ask_for_columns(collapsed) ? NULL : "its rows are short";
}

bool locality_improves(Guard *collapsed, Locality before) {
  Nest *nest = collapsed->nest;
  const char *obstacle = find_obstacle(collapsed, before);
  if (obstacle)
    remark_not_done(nest, "its loops keep their order", obstacle);
  else if (nest->call->mapping == MAPPING_PATCHES)
    remark_tuned(nest, NULL, "cores take patches that fit the cache, since it transposes");
  else
    remark_tuned(nest, NULL,
                 text_format(nest->arena, "the nest is collapsed, with '%s' innermost",
                             nest_name(nest, nest->tree.axes[0]->trips.counter)));
  return !obstacle;
}

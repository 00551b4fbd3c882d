#include "tuning/steps.h"

#include "tuning/accumulators.h"
#include "tuning/canonical.h"
#include "tuning/checks.h"
#include "tuning/divisions.h"
#include "tuning/fences.h"
#include "tuning/inner_loops.h"
#include "tuning/memory.h"
#include "tuning/totals.h"
#include "tuning/warp_tiles.h"

/* Of the steps that are repeated until nothing is left to do. */
enum { MOST_REPEATS = 24 };

/* Threads look for a fault at a barrier only so that a loop cannot wait for ever for one that is gone. */
static bool unwatch_barriers(Nest *nest) {
  bool changed = false;
  FOR_EACH_IN_FUNCTION (barrier, nest->function) {
    if (barrier->op != OP_BARRIER) continue;
    const Block *loop = barrier->block->loop;
    while (loop && loop_is_counted(nest, loop)) loop = loop->outer_loop;
    if (!loop) barrier->flags |= FLAG_UNWATCHED;
    changed |= !loop && barrier->block->loop;
  }
  return changed;
}

bool keep_accumulators(Version *version) {
  int count = 0;
  while (count < MOST_REPEATS && keep_one_accumulator(&version->guard)) {
    version_tidy(version, "keep accumulators");
    count++;
  }
  return count;
}

bool tune_threads(Version *version) {
  Nest *nest = &version->nest;
  bool has_gained = tune_inner_loops(nest, nest_is_for_gpu(&version->nest));
  version_tidy(version, "tune inner loops");
  has_gained |= defer_overflow_checks(nest);
  if (!nest_is_for_gpu(&version->nest)) return totals_privatise(&version->guard) || has_gained;
  if (!nest->tree.axis_count) has_gained |= unwatch_barriers(nest);
  has_gained |= tune_memory(&version->guard);
  version_tidy(version, "tune memory");
  has_gained |= unroll_for_local_arrays(nest);
  has_gained |= warp_tiles_form(&version->guard);
  has_gained |= batch_inner_loops(nest);
  version_tidy(version, "batch inner loops");
  return divisions_use_reciprocals(&version->guard) || has_gained;
}

bool canonicalise(Version *version) {
  Guard *guard = &version->guard;
  for (int i = 0; i < MOST_REPEATS && canonicalise_one_loop(guard); i++) version_tidy(version, "canonicalise a loop");
  Checks checks = checks_hoist(guard, HOIST_SMALL_TABLES);
  checks_remove(&checks);
  version_tidy(version, "hoist more checks");
  MemoryAccesses accesses = accesses_of(guard->nest);
  fences_relax(guard, &accesses);
  mark_unwritten_loads(guard);
  hoist_unwritten_loads(guard);
  version_tidy(version, "hoist unwritten loads");
  move_invariants(guard->nest);
  version_tidy(version, "move invariants");
  checks_mark_exact(guard);
  return checks.has_doubts;
}

void tidy_collapsed(Version *collapsed) {
  version_tidy(collapsed, "collapse");
  move_invariants(&collapsed->nest);
  version_tidy(collapsed, "move invariants");
  checks_mark_exact(&collapsed->guard);
  keep_accumulators(collapsed);
}

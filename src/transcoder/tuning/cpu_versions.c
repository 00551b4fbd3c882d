#include "tuning/restructuring.h"

#include "tuning/collapse.h"
#include "tuning/inner_loops.h"
#include "tuning/locality.h"
#include "tuning/remarks.h"
#include "tuning/rows.h"
#include "tuning/steps.h"
#include "tuning/tiles.h"
#include "tuning/totals.h"

static bool tile_for_cpu(Version *general) {
  if (general->nest.tree.axis_count == 1 || !general->nest.tree.loops.count) return false;
  Version *tiled = version_fork(general, "tiled");
  version_open_behind(tiled, general);
  canonicalise(tiled);
  keep_accumulators(tiled);
  if (!tiled->nest.tree.loops.count) return false;
  const char *obstacle = tile_nest(&tiled->guard);
  if (obstacle) remark_not_done(&tiled->nest, "it is not tiled", obstacle);
  general->next = obstacle ? NULL : tiled;
  return !obstacle;
}

/* The last steps of a canonical version for a CPU. Returns whether any access moves along a row. */
static bool tune_lanes(Version *version) {
  tune_inner_loops(&version->nest, false);
  version_tidy(version, "tune inner loops");
  bool has_rows = rows_mark(&version->guard);
  version_tidy(version, "mark rows");
  return has_rows;
}

static bool collapse_for_cpu(Version *collapsed, Version *general) {
  Nest *nest = &collapsed->nest;
  version_open_behind(collapsed, general);
  canonicalise(collapsed);
  Locality before = locality_of(nest);
  /* Its remarks are about the threads of a GPU. */
  nest->is_silent = true;
  bool is_collapsed = collapse_nest(&collapsed->guard);
  nest->is_silent = false;
  if (is_collapsed) tidy_collapsed(collapsed);
  bool is_better = is_collapsed && locality_improves(&collapsed->guard, before), is_tiled = tile_for_cpu(collapsed);
  if (is_better) tune_lanes(collapsed);
  collapsed->is_replaced = !is_better;
  return is_better || is_tiled;
}

static bool canonicalise_for_cpu(Version *canonical, Version *general) {
  version_open_behind(canonical, general);
  canonicalise(canonical);
  bool has_gained = keep_accumulators(canonical);
  has_gained |= tune_lanes(canonical);
  if (has_gained) totals_privatise(&canonical->guard);
  return has_gained;
}

/* A core runs the loops as written at full speed if they suit its cache, so that version always stays. */
bool restructure_for_cpu(Version *version) {
  Version *collapsed = version_fork(version, "collapsed"), *canonical = version_fork(version, "canonical");
  bool has_gained = tune_threads(version), gathers_atomics = version->nest.call->width;
  if (!gathers_atomics && collapse_for_cpu(collapsed, version))
    version->next = collapsed;
  else if (canonicalise_for_cpu(canonical, version))
    version->next = canonical;
  return has_gained || version->next;
}

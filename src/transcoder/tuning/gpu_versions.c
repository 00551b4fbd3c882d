#include "tuning/restructuring.h"

#include "ir/control.h"
#include "tuning/canonical.h"
#include "tuning/checks.h"
#include "tuning/collapse.h"
#include "tuning/memory.h"
#include "tuning/rectangles.h"
#include "tuning/remarks.h"
#include "tuning/spreading.h"
#include "tuning/steps.h"
#include "tuning/teams.h"
#include "tuning/tiles.h"

#include <hybridizer/bins_size.h>

static void require_whole_blocks(Version *version) {
  Builder *builder = &version->guard.builder;
  guard_require(&version->guard,
                build_intrinsic(builder, INTRINSIC_HAS_WHOLE_BLOCKS, builder->universe->boolean, OPERANDS(NULL)));
}

/* False if the version is then of no use. */
static bool take_rectangles(Version *version, bool *has_any) {
  *has_any = rectangles_assume(&version->guard);
  if (!*has_any) return true;
  version_tidy(version, "assume rectangles");
  Checks checks = checks_hoist(&version->guard, HOIST_LIKELY);
  checks_remove(&checks);
  version_tidy(version, "hoist the checks of rows");
  return rectangles_keep_apart(&version->guard);
}

/* What tiles, teams and spreading start from. */
static bool prepare_special(Version *special, Version *general) {
  Nest *nest = &special->nest;
  bool has_rectangles = false;
  version_open_behind(special, general);
  if (nest->tree.axis_count > 1 && !take_rectangles(special, &has_rectangles)) return false;
  canonicalise(special);
  keep_accumulators(special);
  MemoryAccesses accesses = accesses_of(nest);
  nest->is_silent = true;
  tune_loads(&special->guard, &accesses, &(Views){0});
  version_tidy(special, "tune loads");
  nest->is_silent = general->nest.is_silent;
  return nest->tree.loops.count;
}

static bool form_tiles_or_teams(Version *special, bool has_bins) {
  Nest *nest = &special->nest;
  bool has_one_axis = nest->tree.axis_count == 1;
  if (has_bins && !has_one_axis) return false;
  const char *obstacle = has_one_axis ? NULL : tile_nest(&special->guard);
  if (has_one_axis || obstacle) {
    const char *reason = form_teams(&special->guard, has_bins);
    if (reason) {
      remark_not_done(nest, has_one_axis ? "lanes do not share its inner loops" : "it is not tiled",
                      has_one_axis ? reason : obstacle);
      return false;
    }
    special->name = "teams";
  }
  require_whole_blocks(special);
  return true;
}

static InstructionList views_of(const Nest *nest) {
  InstructionList views = {0};
  FOR_EACH (parameter, nest->function->parameters)
    if (instruction_has(nest_resolve(nest, parameter), PROPERTY_VIEW))
      LIST_PUSH(nest->arena, views, nest_resolve(nest, parameter));
  return views;
}

static bool are_all_bins(InstructionList views) {
  FOR_EACH (view, views)
    if (!instruction_is_intrinsic(view, INTRINSIC_VIEW_BINS)) return false;
  return true;
}

/* Gathering saves more than teams would, unless the bins have no room, as where a graph's edges add to its vertices. */
static void require_too_many_bins(Version *special, InstructionList views) {
  Builder *builder = &special->guard.builder;
  Instruction *most = build_int32(builder, HYB_BINS_EXCESS * HYB_BINS_BYTES / sizeof(int32_t));
  FOR_EACH (view, views)
    guard_require(&special->guard, build_exact(builder, OP_GREATER,
                                               build(builder, OP_LENGTH, most->type, OPERAND(view, 0), NULL), most));
}

/* Finishes a version in which each iteration has a thread, and adds those for particular sizes behind it. */
static bool tune_with_specials(Version *version) {
  Nest *nest = &version->nest;
  if (!nest->tree.loops.count) return tune_threads(version);
  Version *special = version_fork(version, "tiled");
  Version *spread = nest->tree.axis_count == 1 ? version_fork(version, "spread") : NULL;
  bool has_gained = hoist_unwritten_loads(&version->guard);
  version_tidy(version, "hoist unwritten loads");
  has_gained |= keep_accumulators(version);
  has_gained |= tune_threads(version);
  InstructionList views = views_of(nest);
  if (!are_all_bins(views) || !prepare_special(special, version) || !form_tiles_or_teams(special, views.count))
    return has_gained;
  require_too_many_bins(special, views);
  version_prefer(version, special);
  if (spread && !views.count && prepare_special(spread, version) && spread_nest(&spread->guard))
    version_prefer(version, spread);
  return true;
}

bool restructure_for_gpu(Version *version) {
  Nest *nest = &version->nest;
  Version *collapsed = version_fork(version, "collapsed");
  version_open_behind(collapsed, version);
  bool has_rectangles = false;
  if (!take_rectangles(collapsed, &has_rectangles)) return tune_with_specials(version);
  bool has_doubts = canonicalise(collapsed);
  if (!collapse_nest(&collapsed->guard)) return tune_with_specials(version);
  tidy_collapsed(collapsed);
  if (collapsed->nest.call->mapping == MAPPING_PATCHES) require_whole_blocks(collapsed);
  tune_with_specials(collapsed);
  version->is_replaced = !has_doubts && !has_rectangles;
  nest->is_silent = true;
  if (has_rectangles)
    tune_with_specials(version);
  else if (has_doubts)
    tune_threads(version);
  version_prefer(version, collapsed);
  return true;
}

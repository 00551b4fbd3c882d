#include "tuning/version.h"

#include "ir/graph.h"
#include "tuning/accumulators.h"
#include "tuning/canonical.h"
#include "tuning/choice.h"
#include "tuning/collapse.h"
#include "tuning/fences.h"
#include "tuning/flatten.h"
#include "tuning/inner_loops.h"
#include "tuning/locality.h"
#include "tuning/memory.h"
#include "tuning/rectangles.h"
#include "tuning/remarks.h"
#include "tuning/rows.h"
#include "tuning/slices.h"
#include "tuning/spreading.h"
#include "tuning/teams.h"
#include "tuning/tiles.h"
#include "tuning/totals.h"
#include "tuning/warp_sums.h"
#include "types/attributes.h"
#include "types/layout.h"

/* A staged loop has 4 KiB for all that it captures. */
enum { MOST_HOISTED_LOADS = 24, MOST_HOISTED_BYTES = 64 };
/* Of the steps that are repeated until nothing is left to do. */
enum { MOST_REPEATS = 24 };

static const char *name_of_load(const Nest *nest, Instruction *load) {
  Instruction *resident = resident_of(load, "count") ? resident_of(load, "count") : resident_of(load, "data");
  if (load->op == OP_TYPE_ID) return text_format(nest->arena, "%s_type", nest_name(nest, load));
  if (!resident) return nest_name(nest, load);
  return text_format(nest->arena, "%s_%s", nest_name(nest, resident), OPERAND(load, 0)->field->name);
}

/* The emitter finds an array's copy in constant memory by its static. */
static bool is_worth_hoisting(const Instruction *load) {
  if (load->op != OP_LOAD) return load->op == OP_TYPE_ID && OPERAND(load, 0)->type->kind == TYPE_CLASS;
  if (type_layout(load->type)->size > MOST_HOISTED_BYTES) return false;
  Field *field = OPERAND(load, 0)->op == OP_STATIC && load->type->kind == TYPE_ARRAY ? OPERAND(load, 0)->field : NULL;
  return !field || !(attributes_of_field(field, OUR_ATTRIBUTE("HybridConstant")).count ||
                     attributes_of_field(field, OUR_ATTRIBUTE("ConstantMemory")).count);
}

/* The C++ compiler cannot do this, since for all it knows any store may change a field. */
static bool hoist_loads(Version *version) {
  Nest *nest = &version->nest;
  InstructionList loads = {0};
  StringList names = {0};
  FOR_EACH_IN_FUNCTION (load, nest->function)
    if (is_worth_hoisting(load) && loads.count < MOST_HOISTED_LOADS && nest_is_invariant(nest, load) &&
        facts_are_covered(&version->guard.prover, load->block, NULL))
      LIST_PUSH(nest->arena, loads, load);
  FOR_EACH (load, loads) {
    Instruction *object = instruction_address_root(OPERAND(load, 0));
    if (object->type->kind == TYPE_CLASS && nest_precedes(nest, object))
      LIST_PUSH(nest->arena, version->guard.objects, object);
    if (nest->tree.axis_count || load->block->loop)
      LIST_PUSH(nest->arena, names, nest_name(nest, resident_of(load, "count") ? object : load));
  }
  guard_open(&version->guard, version->test, version->otherwise, nest->call->position);
  InstructionList parameters = {0};
  FOR_EACH (load, loads)
    LIST_PUSH(nest->arena, parameters, nest_pass(nest, guard_value(&version->guard, load), name_of_load(nest, load)));
  FOR_EACH (load, loads) instruction_replace(load, parameters.items[load_index]);
  remark_names(nest, "fields are read once for", names);
  return names.count;
}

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

static bool is_for_gpu(const Version *version) {
  return version->nest.function->program->target.is_gpu;
}

/* What every version starts from. Returns whether anything was gained. */
static bool remove_checks(Version *version) {
  Nest *nest = &version->nest;
  bool is_loop = nest->tree.axis_count, has_gained = hoist_loads(version);
  version_tidy(version, "hoist loads");
  checks_assume_arrays(&version->guard);
  version_tidy(version, "assume arrays");
  Checks checks = checks_hoist(&version->guard, is_loop ? HOIST_LIKELY : HOIST_FROM_LOOPS);
  remark_checks(nest, &checks);
  FOR_EACH (check, checks.hoisted) has_gained |= is_loop || check->block->loop;
  FOR_EACH (operation, checks.exact)
    has_gained |= operation->block->loop && (is_for_gpu(version) || !guard_is_empty(&version->guard));
  checks_remove(&checks);
  version_tidy(version, "hoist checks");
  has_gained |= move_invariants(nest);
  version_tidy(version, "move invariants");
  checks_mark_exact(&version->guard);
  return has_gained;
}

static bool keep_accumulators(Version *version) {
  int count = 0;
  while (count < MOST_REPEATS && keep_one_accumulator(&version->guard)) {
    version_tidy(version, "keep accumulators");
    count++;
  }
  return count;
}

/* The last steps of a version in which each iteration has a thread. */
static bool tune_threads(Version *version) {
  Nest *nest = &version->nest;
  bool has_gained = tune_inner_loops(nest, is_for_gpu(version));
  version_tidy(version, "tune inner loops");
  if (!is_for_gpu(version)) return totals_privatise(&version->guard) || has_gained;
  if (!nest->tree.axis_count) has_gained |= unwatch_barriers(nest);
  has_gained |= tune_memory(&version->guard);
  version_tidy(version, "tune memory");
  has_gained |= unroll_for_local_arrays(nest);
  return batch_inner_loops(nest) || has_gained;
}

/* Returns whether the guard now asks for what may well be false. */
static bool canonicalise(Version *version) {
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

static bool form_tiles_or_teams(Version *special) {
  Nest *nest = &special->nest;
  bool has_one_axis = nest->tree.axis_count == 1;
  const char *obstacle = has_one_axis ? NULL : tile_nest(&special->guard);
  if (has_one_axis || obstacle) {
    const char *reason = form_teams(&special->guard);
    if (reason) {
      remark_not_done(nest, has_one_axis ? "lanes do not share its inner loops" : "it is not tiled", has_one_axis ? reason : obstacle);
      return false;
    }
    special->name = "teams";
  }
  require_whole_blocks(special);
  return true;
}

static bool has_views(const Nest *nest) {
  FOR_EACH (parameter, nest->function->parameters)
    if (instruction_has(nest_resolve(nest, parameter), PROPERTY_VIEW)) return true;
  return false;
}

/* Finishes a version in which each iteration has a thread, and adds those for particular sizes behind it. */
static bool tune_with_specials(Version *version) {
  Nest *nest = &version->nest;
  if (!nest->tree.loops.count) return tune_threads(version);
  Version *special = version_fork(version, "tiled");
  Version *spread = nest->tree.axis_count == 1 ? version_fork(version, "spread") : NULL;
  bool has_gained = tune_threads(version);
  /* Gathering saves more than any of them would. */
  if (has_views(nest) || !prepare_special(special, version) || !form_tiles_or_teams(special)) return has_gained;
  version_prefer(version, special);
  if (spread && prepare_special(spread, version) && spread_nest(&spread->guard)) version_prefer(version, spread);
  return true;
}

static void tidy_collapsed(Version *collapsed) {
  version_tidy(collapsed, "collapse");
  move_invariants(&collapsed->nest);
  version_tidy(collapsed, "move invariants");
  checks_mark_exact(&collapsed->guard);
  keep_accumulators(collapsed);
}

static bool restructure_for_gpu(Version *version) {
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
static bool restructure_for_cpu(Version *version) {
  Version *collapsed = version_fork(version, "collapsed"), *canonical = version_fork(version, "canonical");
  bool has_gained = tune_threads(version), gathers_atomics = version->nest.call->width;
  if (!gathers_atomics && collapse_for_cpu(collapsed, version))
    version->next = collapsed;
  else if (canonicalise_for_cpu(canonical, version))
    version->next = canonical;
  return has_gained || version->next;
}

/* In a block kernel, the user's shape says which thread has which iteration. */
static bool can_restructure(const Version *version) {
  const Nest *nest = &version->nest;
  return nest->entry->mode != HYB_MODE_BLOCKS &&
         !nest->entry->method->owner->assembly->is_library && OPERAND(nest->call, 0)->type->kind == TYPE_INT32 &&
         (nest->tree.loops.count || nest->tree.axis_count > 1);
}

static bool restructure(Version *version) {
  return is_for_gpu(version) ? restructure_for_gpu(version) : restructure_for_cpu(version);
}

bool version_call(EntryPoint *entry, Instruction *call) {
  Function *kernel = entry->function;
  Version *version = version_new((Nest){.arena = kernel->arena, .entry = entry, .call = call}, "tuned");
  Nest *nest = &version->nest;
  /* Each thread makes the guard for itself, and in a block kernel they may not all agree. */
  bool may_split_block = call->op == OP_PARALLEL_FOR && call->callee->effects & EFFECT_BARRIER;
  const char *obstacle = may_split_block ? "it has a barrier" : flatten_nest(nest);
  bool has_gained = false;
  if (!obstacle) {
    if (is_for_gpu(version) && entry->mode == HYB_MODE_FLAT) slices_mark_parameters(entry, nest);
    /* The call as written stays as it is. */
    nest->call = instruction_copy(kernel, call);
    version->guard = guard_for(nest);
    has_gained = remove_checks(version);
    has_gained |= can_restructure(version) ? restructure(version) : tune_threads(version);
  }
  if (obstacle) warp_sums_form(nest);
  if (has_gained) versions_adopt(version, call);
  if (!has_gained) remark_untouched(nest, obstacle ? obstacle : "there is nothing to gain");
  function_order_blocks(kernel);
  function_find_users(kernel);
  return has_gained;
}

#include "tuning/version.h"

#include "analysis/effects.h"
#include "ir/exceptions.h"
#include "ir/graph.h"
#include "tuning/checks.h"
#include "tuning/flatten.h"
#include "tuning/fusion.h"
#include "tuning/inner_loops.h"
#include "tuning/remarks.h"
#include "tuning/restructuring.h"
#include "tuning/slices.h"
#include "tuning/steps.h"
#include "tuning/warp_sums.h"
#include "types/attributes.h"
#include "types/layout.h"

/* A staged loop has 4 KiB for all that it captures. */
enum { MOST_HOISTED_LOADS = 24, MOST_HOISTED_BYTES = 64 };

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

static bool allocates(const Nest *nest) {
  return effects_of_body(nest->function) & EFFECT_HEAP;
}

static bool has_handled_checks(const Function *function) {
  FOR_EACH_BLOCK (block, function)
    if (block_raises(block)) return true;
  return false;
}

/* Under a handler, the checks after a call can be seen only once those in the callee are gone. */
static bool hoist_handled_checks(Version *version) {
  bool has_hoisted = false;
  while (has_handled_checks(version->nest.function)) {
    Checks checks = checks_hoist(&version->guard, HOIST_LIKELY);
    if (!checks.hoisted.count) break;
    has_hoisted = true;
    checks_remove(&checks);
    version_tidy(version, "hoist checks under handlers");
  }
  if (has_hoisted)
    remark_tuned(&version->nest, version->nest.call->position,
                 "checks under handlers are made once, ahead of the loop");
  return has_hoisted;
}

/* What every version starts from. Returns whether anything was gained. */
static bool remove_checks(Version *version) {
  Nest *nest = &version->nest;
  /* Beside an allocation, only the inner loops are worth a second version. */
  bool is_light = !allocates(nest);
  bool is_loop = nest->tree.axis_count, has_gained = hoist_loads(version) && is_light;
  version_tidy(version, "hoist loads");
  checks_assume_arrays(&version->guard);
  version_tidy(version, "assume arrays");
  has_gained |= is_loop && hoist_handled_checks(version);
  Checks checks = checks_hoist(&version->guard, is_loop ? HOIST_LIKELY : HOIST_FROM_LOOPS);
  remark_checks(nest, &checks);
  FOR_EACH (check, checks.hoisted) has_gained |= (is_loop && is_light) || check->block->loop;
  FOR_EACH (operation, checks.exact)
    has_gained |= operation->block->loop && (nest_is_for_gpu(&version->nest) || !guard_is_empty(&version->guard));
  checks_remove(&checks);
  version_tidy(version, "hoist checks");
  has_gained |= move_invariants(nest);
  version_tidy(version, "move invariants");
  checks_mark_exact(&version->guard);
  return has_gained;
}

/* In a block kernel, the user's shape says which thread has which iteration. */
static bool can_restructure(const Version *version) {
  const Nest *nest = &version->nest;
  /* Our own kernels share out their work by hand, but for those over a rectangle. */
  if (nest->entry->method->owner->assembly->is_library && nest->tree.axis_count == 1) return false;
  return nest->entry->mode != HYB_MODE_BLOCKS && OPERAND(nest->call, 0)->type->kind == TYPE_INT32 &&
         (nest->tree.loops.count || nest->tree.axis_count > 1);
}

static bool finish(Version *version) {
  /* The other steps move iterations from thread to thread, or take memory to be global. */
  if (allocates(&version->nest)) return tune_inner_loops(&version->nest, false);
  if (!can_restructure(version)) return tune_threads(version);
  return nest_is_for_gpu(&version->nest) ? restructure_for_gpu(version) : restructure_for_cpu(version);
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
    if (nest_is_for_gpu(&version->nest) && entry->mode == HYB_MODE_FLAT) slices_mark_parameters(entry, nest);
    /* The call as written stays as it is. */
    nest->call = instruction_copy(kernel, call);
    version->guard = guard_for(nest);
    has_gained = remove_checks(version);
    has_gained |= finish(version);
  }
  if (obstacle || allocates(nest)) warp_sums_form(nest, has_gained ? nest->function : call->callee);
  if (has_gained) versions_adopt(version, call, call);
  if (!has_gained) remark_untouched(nest, obstacle ? obstacle : "there is nothing to gain");
  function_order_blocks(kernel);
  function_find_users(kernel);
  return has_gained;
}

static bool fuse(EntryPoint *entry, InstructionList loops) {
  Nest joined = {.arena = entry->function->arena, .entry = entry, .call = fusion_join(loops), .is_silent = true};
  Version *version = version_new(joined, "fused");
  Nest *nest = &version->nest;
  if (flatten_nest(nest) || allocates(nest)) return false;
  version->guard = guard_for(nest);
  remove_checks(version);
  if (!fusion_is_sound(version, loops)) return false;
  finish(version);
  nest->is_silent = false;
  for (int i = 1; i < loops.count; i++)
    remark_tuned(nest, loops.items[i]->position, "this loop is fused with the one before");
  versions_adopt(version, loops.items[0], LIST_LAST(loops));
  return true;
}

int version_run(EntryPoint *entry, Instruction *first) {
  InstructionList loops = fusion_find_run(first);
  for (bool is_fused = false; loops.count > 1 && !is_fused; loops.count -= !is_fused) {
    is_fused = fuse(entry, loops);
    function_order_blocks(entry->function);
    function_find_users(entry->function);
  }
  return loops.count;
}

#include "tuning/version.h"

#include "analysis/effects.h"
#include "ir/graph.h"
#include "ir/verify.h"
#include "tuning/fences.h"
#include "tuning/flatten.h"
#include "tuning/inner_loops.h"
#include "tuning/remarks.h"
#include "tuning/slices.h"
#include "types/attributes.h"
#include "types/layout.h"

/* A staged loop has 4 KiB for all that it captures. */
enum { MOST_HOISTED_LOADS = 24, MOST_HOISTED_BYTES = 64 };
enum { NATIVE_COST = 20, LIGHT_COST = 60, MODERATE_COST = 150, LOOP_COST = 1000 };
/* With this many loads under way in each thread, the memory is kept busy. */
enum { DEPTH = 4, MOST_COPIES = 32 };

typedef struct {
  Region region;
  Guard guard;
  bool is_cuda, is_loop;
  Block *test, *as_written; /* of the kernel; nothing leads to them until the version is adopted */
  Touches touches;
  Views views;
  int depth;
} Version;

/* Roughly, in instructions. */
static int cost_of(const Function *function) {
  int cost = function_size(function);
  FOR_EACH_IN_FUNCTION (instruction, function) {
    bool is_slow = instruction->op == OP_NATIVE || instruction->op == OP_DIVIDE || instruction->op == OP_REMAINDER;
    if (is_slow && !instruction_is_interlocked(instruction)) cost += NATIVE_COST;
    if (instruction->block->loop || cost > LOOP_COST) return LOOP_COST;
    if (instruction_is_call(instruction)) cost += cost_of(instruction->callee);
  }
  return cost;
}

static const char *name_of_load(const Region *region, Instruction *load) {
  Instruction *resident = resident_of(load, "count") ? resident_of(load, "count") : resident_of(load, "data");
  if (load->op == OP_TYPE_ID) return text_format(region->arena, "%s_type", region_name(region, load));
  if (!resident) return region_name(region, load);
  return text_format(region->arena, "%s_%s", region_name(region, resident), OPERAND(load, 0)->field->name);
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
  Region *region = &version->region;
  InstructionList loads = {0};
  StringList names = {0};
  FOR_EACH_IN_FUNCTION (load, region->function)
    if (is_worth_hoisting(load) && loads.count < MOST_HOISTED_LOADS && region_is_invariant(region, load) &&
        facts_were_heeded(&version->guard.prover, load->block, NULL))
      LIST_PUSH(region->arena, loads, load);
  FOR_EACH (load, loads) {
    Instruction *object = instruction_address_root(OPERAND(load, 0));
    if (object->type->kind == TYPE_CLASS && region_precedes(region, object))
      LIST_PUSH(region->arena, version->guard.objects, object);
    if (version->is_loop || load->block->loop)
      LIST_PUSH(region->arena, names, region_name(region, resident_of(load, "count") ? object : load));
  }
  guard_open(&version->guard, version->test, version->as_written, region->call->position);
  InstructionList parameters = {0};
  FOR_EACH (load, loads)
    LIST_PUSH(region->arena, parameters,
              region_pass(region, guard_value(&version->guard, load), name_of_load(region, load)));
  FOR_EACH (load, loads) instruction_replace(load, parameters.items[load_index]);
  remark_names(region, "fields are read once for", names);
  return names.count;
}

static void find_views(Version *version) {
  Region *region = &version->region;
  Views *views = &version->views;
  int cost = cost_of(region->function);
  bool is_row = region->call->integer == 1, is_int32 = OPERAND(region->call, 0)->type->kind == TYPE_INT32;
  if (version->touches.is_ordered || !is_int32) {
    views->narrow_reason = is_int32 ? "it synchronises with other threads" : "its index is a long";
    return;
  }
  views_find_totals(&version->guard, &version->touches, views);
  bool gathers = views->all.count;
  if (is_row) views_find_streams(&version->guard, &version->touches, cost, views);
  if (!is_row) views->narrow_reason = "it has two dimensions";
  version->depth = cost <= LIGHT_COST ? DEPTH : cost <= MODERATE_COST ? DEPTH / 2 : 1;
  if (views->width && !gathers) version->depth = 1;
  if (!views->width) views->width = 1;
  while (version->depth > 1 && version->depth * views->width > MOST_COPIES) version->depth /= 2;
  /* Each block ends with atomic operations, so there should be few, unless iterations differ in length. */
  bool is_persistent = views_count(views, VIEW_BINS) || (gathers && cost < LOOP_COST);
  if (region->entry->mode == HYB_MODE_FLAT)
    region->entry->loop_width = is_persistent ? 0 : views->width * version->depth;
}

static bool tune_memory(Version *version) {
  Region *region = &version->region;
  Views *views = &version->views;
  version->touches = touches_of(region);
  bool has_blocks = region->entry->mode == HYB_MODE_BLOCKS;
  bool has_relaxed = version->is_loop != has_blocks && fences_relax(&version->guard, &version->touches);
  if (version->is_loop && !has_blocks) find_views(version);
  remark_views(region, views);
  /* In a staged kernel, another loop may write what this one only reads. */
  bool is_whole_kernel = region->entry->mode == (version->is_loop ? HYB_MODE_FLAT : HYB_MODE_BLOCKS);
  StringList read_only = {0};
  if (is_whole_kernel && !version->touches.is_ordered)
    read_only = views_mark_read_only(&version->guard, &version->touches, views, !version->is_loop);
  remark_names(region, "loads may pass stores for", read_only);
  StringList aligned = views_align_structs(&version->guard, &version->touches, views, !version->is_loop);
  remark_names(region, "structs are moved in wide accesses for", aligned);
  FOR_EACH (view, views->all) {
    if (view.kind < VIEW_TOTAL) view_apply_stream(&version->guard, &view);
    if (view.kind >= VIEW_TOTAL) view_apply_total(&version->guard, views, &view);
  }
  return has_relaxed || views->all.count || version->depth > 1 || read_only.count || aligned.count;
}

/* Threads look for a fault at a barrier only so that a loop cannot wait for ever for one that is gone. */
static bool unwatch_barriers(Region *region) {
  bool changed = false;
  FOR_EACH_IN_FUNCTION (barrier, region->function) {
    if (barrier->op != OP_BARRIER) continue;
    const Block *loop = barrier->block->loop;
    while (loop && loop_is_counted(region, loop)) loop = loop->outer_loop;
    if (!loop) barrier->flags |= FLAG_UNWATCHED;
    changed |= !loop && barrier->block->loop;
  }
  return changed;
}

static void tidy(Version *version) {
  guard_settle(&version->guard);
  flatten_tidy(&version->region);
  version->guard.prover.facts = (Map){0};
}

static bool tune(Version *version) {
  Region *region = &version->region;
  bool has_gained = hoist_loads(version);
  tidy(version);
  checks_assume_arrays(&version->guard);
  tidy(version);
  Checks checks = checks_hoist(&version->guard, !version->is_loop);
  remark_checks(region, &checks);
  FOR_EACH (check, checks.hoisted) has_gained |= version->is_loop || check->block->loop;
  FOR_EACH (operation, checks.exact)
    has_gained |= operation->block->loop && (version->is_cuda || !guard_is_empty(&version->guard));
  checks_remove(&checks);
  tidy(version);
  has_gained |= move_invariants(region);
  has_gained |= tune_inner_loops(region, version->is_cuda);
  tidy(version);
  if (!version->is_cuda) return has_gained;
  if (!version->is_loop) has_gained |= unwatch_barriers(region);
  has_gained |= tune_memory(version);
  tidy(version);
  return batch_inner_loops(region) || has_gained;
}

/* Drops the parameters that it no longer uses; the indices stay last. */
static Instruction *call_of_tuned(Version *version) {
  Region *region = &version->region;
  Function *function = region->function;
  Builder builder = builder_at_end(block_new(region->entry->function));
  Instruction *call = instruction_copy(builder.function, region->call);
  call->callee = function;
  call->operands.count = instruction_first_argument(call);
  InstructionList parameters = {0}, indices = {0};
  FOR_EACH (parameter, function->parameters) {
    Instruction *argument = region_resolve(region, parameter);
    if (argument == parameter) LIST_PUSH(region->arena, indices, parameter);
    if (argument == parameter || !parameter->users.count) continue;
    if (instruction_has(argument, PROPERTY_VIEW)) instruction_insert(argument, builder.block, NULL);
    LIST_PUSH(region->arena, parameters, parameter);
    build_add_operand(&builder, call, argument);
  }
  FOR_EACH (index, indices) LIST_PUSH(region->arena, parameters, index);
  FOR_EACH (parameter, parameters) parameter->integer = parameter_index;
  function->parameters = parameters;
  if (version->views.all.count || version->depth > 1) {
    call->width = version->views.width;
    call->depth = version->depth;
  }
  instruction_insert(call, builder.block, NULL);
  return call;
}

static void adopt(Version *version) {
  Region *region = &version->region;
  Function *kernel = region->entry->function, *function = region->function;
  Block *before = region->call->block, *after = block_new(kernel);
  tidy(version);
  /* The guard reads the function's parameters, so it ends before they change. */
  Block *passed = block_new(kernel);
  guard_close(&version->guard, passed);
  Instruction *call = call_of_tuned(version);
  block_move_tail(region->call->next, after);
  instruction_remove(region->call);
  instruction_insert(region->call, version->as_written, NULL);
  Block *const jumps[][2] = {
      {before, version->test}, {passed, call->block}, {call->block, after}, {version->as_written, after}};
  for (int i = 0; i < COUNT_OF(jumps); i++) {
    Builder builder = builder_at_end(jumps[i][0]);
    build_jump(&builder, jumps[i][1]);
  }
  if (version->as_written->predecessors.count) {
    function->name = text_format(region->arena, "%s.tuned", function->name);
    function->comment =
        "The fast version. It relies on the test ahead of its call, which replaces the checks that it lacks.";
  }
  function->effects = effects_of_body(function);
  function->state = FUNCTION_READY;
  verify_function(function, "tuning");
}

bool version_call(EntryPoint *entry, Instruction *call) {
  Function *kernel = entry->function;
  Version version = {.region = {.arena = kernel->arena, .entry = entry, .call = call},
                     .is_cuda = kernel->program->target.is_gpu,
                     .is_loop = call->op == OP_PARALLEL_FOR};
  Region *region = &version.region;
  /* Each thread makes the guard for itself, and in a block kernel they may not all agree. */
  bool may_split_block = version.is_loop && call->callee->effects & EFFECT_BARRIER;
  const char *obstacle = may_split_block ? "it has a barrier" : flatten_region(region);
  if (obstacle) {
    remark_untouched(region, obstacle);
    return false;
  }
  if (version.is_cuda && entry->mode == HYB_MODE_FLAT) slices_mark_parameters(entry, region);
  version.guard = guard_for(region);
  version.test = block_new(kernel);
  version.as_written = block_new(kernel);
  bool has_gained = tune(&version);
  if (has_gained) adopt(&version);
  if (!has_gained) remark_untouched(region, "there is nothing to gain");
  function_order_blocks(kernel);
  function_find_users(kernel);
  return has_gained;
}

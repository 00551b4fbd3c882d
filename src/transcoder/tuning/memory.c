#include "tuning/memory.h"

#include "tuning/costs.h"
#include "tuning/fences.h"
#include "tuning/remarks.h"
#include "tuning/tickets.h"
#include "tuning/totals.h"

enum { LIGHT_COST = 60, MODERATE_COST = 150, STENCIL_COST = 600 };
/* With this many loads under way in each thread, the memory is kept busy. */
enum { DEPTH = 4, WINDOW_DEPTH = 8, MOST_COPIES = 32 };

/* How many runs or rows a thread takes at once. The rows of a stencil share most of their loads. */
static int depth_for(const Nest *nest, int cost) {
  if (nest->tree.axis_count > 1 && nest->tree.loops.count) return nest_cost(nest) <= STENCIL_COST ? WINDOW_DEPTH : 1;
  if (nest->tree.axis_count > 1 && cost <= LIGHT_COST) return WINDOW_DEPTH;
  return cost <= LIGHT_COST ? DEPTH : cost <= MODERATE_COST ? DEPTH / 2 : 1;
}

static void find_views(Guard *guard, const MemoryAccesses *accesses, Views *views) {
  Nest *nest = guard->nest;
  Instruction *loop = nest->call;
  int cost = function_cost(nest->function);
  bool is_row = nest->tree.axis_count == 1, is_int32 = OPERAND(loop, 0)->type->kind == TYPE_INT32;
  if (accesses->is_ordered || !is_int32) {
    views->narrow_reason = is_int32 ? "it synchronises with other threads" : "its index is a long";
    return;
  }
  views_find_totals(guard, accesses, views);
  bool gathers = views->all.count;
  if (is_row) views_find_streams(guard, accesses, cost, views);
  if (!is_row) views->narrow_reason = "it has two dimensions";
  int depth = views->width && !gathers ? 1 : depth_for(nest, cost);
  if (!views->width) views->width = 1;
  while (depth > 1 && depth * views->width > MOST_COPIES) depth /= 2;
  if (views->all.count || depth > 1) {
    loop->width = views->width;
    loop->depth = depth;
  }
  bool is_persistent = totals_want_few_blocks(nest, views, cost >= LOOP_COST);
  if (nest->entry->mode == HYB_MODE_FLAT) nest->entry->loop_width = is_persistent ? 0 : views->width * depth;
}

bool tune_loads(Guard *guard, const MemoryAccesses *accesses, const Views *views) {
  Nest *nest = guard->nest;
  bool is_loop = nest->tree.axis_count;
  /* In a staged kernel, another loop may write what this one only reads. */
  bool is_whole_kernel = nest->entry->mode == (is_loop ? HYB_MODE_FLAT : HYB_MODE_BLOCKS);
  StringList read_only = {0};
  if (is_whole_kernel && !accesses->is_ordered) read_only = views_mark_read_only(guard, accesses, views, !is_loop);
  remark_names(nest, "loads may pass stores for", read_only);
  StringList aligned = views_align_structs(guard, accesses, views, !is_loop);
  remark_names(nest, "structs are moved in wide accesses for", aligned);
  return read_only.count || aligned.count;
}

bool tune_memory(Guard *guard) {
  Nest *nest = guard->nest;
  MemoryAccesses accesses = accesses_of(nest);
  Views views = {0};
  bool is_loop = nest->tree.axis_count, has_blocks = nest->entry->mode == HYB_MODE_BLOCKS;
  bool has_gained = is_loop != has_blocks && fences_relax(guard, &accesses);
  if (is_loop && !has_blocks) find_views(guard, &accesses, &views);
  remark_views(nest, &views);
  has_gained |= tune_loads(guard, &accesses, &views);
  has_gained |= tickets_apply(guard, &accesses, &views);
  FOR_EACH (view, views.all) {
    if (view_is_stream(&view))
      view_apply_stream(guard, &view);
    else
      view_apply_total(guard, &view);
  }
  return has_gained || (is_loop && nest->call->width);
}

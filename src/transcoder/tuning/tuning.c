#include "tuning/tuning.h"

#include "analysis/effects.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "ir/verify.h"
#include "passes/clone.h"
#include "passes/passes.h"
#include "tuning/flatten.h"
#include "tuning/remarks.h"
#include "tuning/slices.h"
#include "tuning/version.h"
#include "world/closing.h"

/* The whole kernel is walked again after each loop that is tuned. */
enum { MOST_LOOPS = 256 };

static void tidy_kernel(Function *kernel) {
  do {
    function_order_blocks(kernel);
  } while (promote_slots(kernel) || simplify_graph(kernel) || remove_dead_code(kernel) || forward_struct_slots(kernel));
  function_find_users(kernel);
  function_find_loops(kernel);
}

/* Every thread repeats the code around a flat loop, so if there is much of it they should be few. */
static bool has_long_serial_code(const Function *kernel) {
  FOR_EACH_IN_FUNCTION (instruction, kernel)
    if (instruction->block->loop || instruction->op == OP_CALL) return true;
  return false;
}

static void tune_loops(EntryPoint *entry) {
  Function *kernel = entry->function;
  bool tunes = program_is_tuned(kernel->program);
  if (tunes) tidy_kernel(kernel);
  InstructionList loops = {0};
  FOR_EACH_IN_FUNCTION (loop, kernel)
    if (loop->op == OP_PARALLEL_FOR) LIST_PUSH(kernel->arena, loops, loop);
  bool is_long = has_long_serial_code(kernel);
  for (int i = 0; tunes && entry->mode == HYB_MODE_STAGED && i < loops.count && loops.count <= MOST_LOOPS;)
    i += version_run(entry, loops.items[i]);
  FOR_EACH (loop, loops) {
    if (entry->mode == HYB_MODE_FLAT) slices_find_bounds(entry, loop);
    if (tunes && loops.count <= MOST_LOOPS) version_call(entry, loop);
    if (tunes && loops.count > MOST_LOOPS)
      remark_untouched(&(Nest){.arena = kernel->arena, .entry = entry, .call = loop}, "its kernel has too many loops");
  }
  if (is_long) entry->loop_width = 0;
  if (tunes) tidy_kernel(kernel);
  verify_function(kernel, "tuning");
}

/* A new kernel calls the method, so that a guard has a place. */
static void tune_block_kernel(EntryPoint *entry) {
  Function *method = entry->function, *kernel = entry->function = clone_declaration(method);
  FOR_EACH (parameter, method->parameters) clone_parameter(kernel, parameter);
  Builder builder = builder_at_end(kernel->blocks.items[0]);
  builder.position = method->position;
  Instruction *call = build_call(&builder, method, kernel->parameters.items);
  build_return(&builder, NULL);
  if (!version_call(entry, call)) {
    entry->function = method;
    return;
  }
  kernel->name = text_format(kernel->arena, "%s.guarded", method->name);
  kernel->comment =
      "Runs the fast version if no index can overflow or be out of range, and else the kernel as written.";
  tidy_kernel(kernel);
  verify_function(kernel, "tuning");
}

void tune_kernels(Program *program) {
  FOR_EACH (function, program->reached) {
    function_find_users(function);
    function_find_loops(function);
  }
  FOR_EACH (entry, program->entry_points) {
    entry->loop_width = 1;
    if (entry->function->entry)
      tune_loops(entry);
    else if (entry->mode == HYB_MODE_BLOCKS && program_is_tuned(program))
      tune_block_kernel(entry);
  }
  world_list_reached(program);
  effects_solve(program);
}

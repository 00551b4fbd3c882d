/* kernels.c: what these functions call is in hybridizer/cuda/run.h and hybridizer/cpu/run.h. */
#include "emit/kernels.h"

#include "analysis/call_graph.h"
#include "emit/emit.h"
#include "emit/pretty.h"
#include "emit/records.h"
#include "emit/vectors.h"
#include "types/attributes.h"

static const char *const mode_comments[] = {
    [HYB_MODE_SINGLE] = "Single: one thread runs the method.",
    [HYB_MODE_FLAT] = "Flat: the threads share the iterations of the method's parallel loop.",
    [HYB_MODE_STAGED] = "Staged: one thread runs the method, and hands each parallel loop to the others.",
    [HYB_MODE_BLOCKS] = "Blocks: every thread of the grid runs the method.",
};

static const struct {
  int need;
  const char *constant, *words;
} need_names[] = {
    {HYB_NEEDS_BARRIERS, "HYB_NEEDS_BARRIERS", "barriers"},
    {HYB_NEEDS_SHARED, "HYB_NEEDS_SHARED", "shared memory"},
    {HYB_NEEDS_HEAP, "HYB_NEEDS_HEAP", "heap"},
    {HYB_NEEDS_STACK, "HYB_NEEDS_STACK", "stack"},
    {HYB_NEEDS_OUTPUT, "HYB_NEEDS_OUTPUT", "output"},
    {HYB_NEEDS_TWO_DIMENSIONS, "HYB_NEEDS_TWO_DIMENSIONS", "2-D grid"},
    {HYB_NEEDS_JOINS, "HYB_NEEDS_JOINS", "joins"},
};

static void add_line(Text *text, int level, const char *pattern, ...) PRINTF_LIKE(3);

static void add_line(Text *text, int level, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  pretty_print(text, level, text_format_list(text->arena, pattern, arguments));
  va_end(arguments);
}

static bool takes_thread(const EntryPoint *entry) {
  return entry->function->effects & EFFECT_THREAD;
}

static const char *call_of_method(Unit *unit, const EntryPoint *entry) {
  Text list = {.arena = unit->arena};
  if (takes_thread(entry)) pretty_list_add(&list, "thread");
  const Record *arguments = record_of_arguments(unit, entry);
  FOR_EACH (member, arguments->members) pretty_list_add(&list, text_format(unit->arena, "arguments.%s", member.name));
  return text_format(unit->arena, "%s;", pretty_call(vectors_entry_name(unit, entry->function), &list));
}

/* Left alone, ptxas aims at full occupancy, and saves registers by waiting for each load of a batch in turn. So teams
 * and tiles say how many blocks are enough. 0 if the kernel has neither. */
static int blocks_to_fit(const EntryPoint *entry) {
  enum { MOST_LIGHT_SIZE = 800, LIGHT_BLOCKS = 4, HEAVY_BLOCKS = 2 };
  bool has_any = false, is_light = true;
  FOR_EACH_IN_FUNCTION (loop, entry->function) {
    if (loop->op != OP_PARALLEL_FOR) continue;
    has_any |= loop->mapping == MAPPING_TEAMS || loop->mapping == MAPPING_TILES;
    is_light &=
        loop->mapping != MAPPING_TILES && function_size(loop->callee) - loop->callee->size_of_checks <= MOST_LIGHT_SIZE;
    FOR_EACH_IN_FUNCTION (call, loop->callee)
      is_light &= call->op != OP_CALL || call->callee == loop->callee->unchecked;
  }
  return !has_any ? 0 : is_light ? LIGHT_BLOCKS : HEAVY_BLOCKS;
}

static const char *launch_bounds(Unit *unit, const EntryPoint *entry) {
  AttributeList bounds = attributes_of_method(entry->method, OUR_ATTRIBUTE("LaunchBounds"));
  int most_threads = bounds.count ? (int)attribute_integer(bounds.items, 0, "MaxThreadsPerBlock") : 0;
  if (entry->mode == HYB_MODE_STAGED) return "";
  if (most_threads <= 0) {
    int blocks = blocks_to_fit(entry);
    return blocks ? text_format(unit->arena, "__launch_bounds__(256, %d) ", blocks) : "";
  }
  int fewest_blocks = (int)attribute_integer(bounds.items, 1, "MinBlocksPerMultiprocessor");
  return text_format(unit->arena, "__launch_bounds__(%d, %d) ", most_threads, fewest_blocks > 0 ? fewest_blocks : 1);
}

/* ptxas crashes if it removes a kernel's last call of a recursive function: see tests/nvcc/dead_recursion.cu. */
static void keep_recursive_functions(Unit *unit, Function *kernel, Text *text, int level) {
  if (!(kernel->effects & EFFECT_RECURSION)) return;
  FunctionList functions = call_graph_from(unit->arena, kernel);
  FOR_EACH (function, functions)
    if (function->is_recursive)
      add_line(text, level, "hyb::keep_called(%s, thread);", unit_function_name(unit, function));
}

static void write_gpu_call(Unit *unit, const EntryPoint *entry, Text *text, int level) {
  keep_recursive_functions(unit, entry->function, text, level);
  add_line(text, level, "%s", call_of_method(unit, entry));
}

static void write_gpu_stages(Unit *unit, const EntryPoint *entry, Text *text) {
  Text numbers = {.arena = unit->arena};
  FOR_EACH_IN_FUNCTION (loop, entry->function) {
    int number = unit_stage_number(unit, loop);
    if (number) pretty_list_add(&numbers, text_format(unit->arena, "%d", number));
  }
  bool has_heap = entry->needs & HYB_NEEDS_HEAP;
  if (has_heap) pretty_list_add(&numbers, "hyb::clearing_stage");
  if (has_heap) add_line(text, 1, "hyb::resume_heap(thread);");
  add_line(text, 1, "if (blockIdx.x != 0) {");
  if (entry->has_local_heap) add_line(text, 2, "hyb::LocalHeap local_heap(thread);");
  add_line(text, 2, "hyb::serve_stages<%s>(thread);", text_string(&numbers));
  add_line(text, 1, "} else if (threadIdx.x == 0) {");
  add_line(text, 2, "hyb::begin_stages(thread);");
  write_gpu_call(unit, entry, text, 2);
  add_line(text, 2, "hyb::end_stages(thread);");
  add_line(text, 1, "}");
}

static void write_gpu_kernel(Unit *unit, const EntryPoint *entry, const Record *arguments, Text *text) {
  bool is_staged = entry->mode == HYB_MODE_STAGED, limits_stack = entry->needs & HYB_NEEDS_STACK;
  add_line(text, 0,
           "extern \"C\" __global__ void %s%s(" PRETTY_TIGHT_FILL
           "const __grid_constant__ HybContext context" PRETTY_COMMA "const __grid_constant__ %s arguments) {",
           launch_bounds(unit, entry), emit_symbol(unit, entry), arguments->name);
  if (takes_thread(entry) || is_staged || limits_stack || entry->is_cancellable)
    add_line(text, 1, "hyb::Thread thread{&context};");
  if (entry->is_cancellable) add_line(text, 1, "hyb::allow_stop(thread);");
  if (entry->is_cancellable && entry->mode == HYB_MODE_BLOCKS) add_line(text, 1, "hyb::check_start(thread);");
  if (limits_stack) add_line(text, 1, "hyb::limit_stack(thread);");
  if (!is_staged && entry->has_local_heap) add_line(text, 1, "hyb::LocalHeap local_heap(thread);");
  if (is_staged)
    write_gpu_stages(unit, entry, text);
  else
    write_gpu_call(unit, entry, text, 1);
}

/* A template argument, or nothing. */
static const char *needs_text(Arena *arena, int needs) {
  Text text = {.arena = arena};
  for (int i = 0; i < COUNT_OF(need_names); i++)
    if (needs & need_names[i].need) text_print(&text, "%s%s", text.length ? " | " : "<", need_names[i].constant);
  if (text.length) text_add(&text, ">");
  return text_string(&text);
}

static void write_cpu_kernel(Unit *unit, const EntryPoint *entry, const Record *arguments, Text *text) {
  Arena *arena = unit->arena;
  add_line(text, 0,
           "extern \"C\" DLL_PUBLIC void %s(" PRETTY_TIGHT_FILL "const HybContext* context" PRETTY_COMMA
           "const void* bytes) {",
           emit_symbol(unit, entry));
  if (arguments->members.count)
    add_line(text, 1, "const auto& arguments =" PRETTY_FILL "*static_cast<const %s*>(bytes);", arguments->name);
  Text list = {.arena = arena};
  pretty_list_add(&list, "*context");
  pretty_list_add(&list, pretty_lambda(arena, "[=](hyb::Thread& thread)", call_of_method(unit, entry)));
  bool runs_grid = entry->mode == HYB_MODE_BLOCKS && !entry->runs_own_blocks;
  const char *runner =
      text_format(arena, "hyb::%s%s", runs_grid ? "run_grid" : "run_once", needs_text(arena, entry->needs));
  add_line(text, 1, "%s;", pretty_call(runner, &list));
}

static void write_comment(const EntryPoint *entry, Text *text) {
  Text needs = {.arena = text->arena};
  for (int i = 0; i < COUNT_OF(need_names); i++)
    if (entry->needs & need_names[i].need)
      text_print(&needs, "%s%s", needs.length ? ", " : " Needs: ", need_names[i].words);
  text_print(text, "// %s%s%s\n", mode_comments[entry->mode], text_string(&needs), needs.length ? "." : "");
}

void kernel_write(Unit *unit, const EntryPoint *entry, Text *text) {
  const Record *arguments = record_of_arguments(unit, entry);
  if (unit->is_cuda || arguments->members.count) record_define(unit, text, arguments);
  write_comment(entry, text);
  (unit->is_cuda ? write_gpu_kernel : write_cpu_kernel)(unit, entry, arguments, text);
  text_add(text, "}\n\n");
}

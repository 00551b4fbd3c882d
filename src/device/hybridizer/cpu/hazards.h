// cpu/hazards.h: reports of what would hang a GPU or give it a wrong result. They name several lines and threads, which
// a HybFault has no room for, so they are worded here, once for all hosts.
#ifndef HYBRIDIZER_CPU_HAZARDS_H
#define HYBRIDIZER_CPU_HAZARDS_H

#include <hybridizer/cpu/fibers.h>
#include <stdarg.h>
#include <stdio.h>

#define HYB_COLD __attribute__((cold, noinline)) inline

namespace hyb::machinery {

// What does not fit is cut off.
struct Report {
  char text[8192] = "";
};

// The first hazard of a launch. It belongs to the host thread that launches.
struct Hazard {
  uint32_t is_taken;
  HybFault fault;
  Report report;
};

__attribute__((format(printf, 2, 3))) HYB_COLD void add_text(Report &report, const char *format, ...) {
  const size_t length = strlen(report.text);
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(report.text + length, sizeof report.text - length, format, arguments);
  va_end(arguments);
}

inline const HybContext &context_of(const FiberBlock &block) {
  return context(fiber_at(block, 0).thread);
}

inline const HybPosition *find_position(const HybContext &context, int32_t position) {
  return context.services->find_position(context.manifest, position);
}

HYB_COLD void add_position(Report &report, const HybContext &context, int32_t position) {
  const HybPosition *place = find_position(context, position);
  if (place != nullptr && *place->file != 0)
    add_text(report, "at %s(%d,%d)", place->file, place->line, place->column);
  else
    add_text(report, "in %s", place != nullptr ? place->method : "a header");
}

HYB_COLD void add_index(Report &report, Dim3 index, const int32_t *size) {
  if (size[1] == 1 && size[2] == 1)
    add_text(report, "%d", index.x);
  else
    add_text(report, "(%d, %d, %d)", index.x, index.y, index.z);
}

inline void add_thread(Report &report, const FiberBlock &block, uint32_t rank) {
  const Thread &thread = fiber_at(block, rank).thread;
  add_index(report, thread.index, context(thread).block);
}

inline void add_block(Report &report, const FiberBlock &block) {
  const Thread &thread = fiber_at(block, 0).thread;
  add_text(report, "block ");
  add_index(report, thread.block, context(thread).grid);
}

// Both have returned, or both wait at one position.
inline bool are_together(const FiberBlock &block, uint32_t first, uint32_t second) {
  if (!is_alive(block, first) || !is_alive(block, second)) return is_alive(block, first) == is_alive(block, second);
  return fiber_at(block, first).waits_at == fiber_at(block, second).waits_at;
}

// Names the threads that are where `first` is, as in "threads 0-15, 32-47", and returns their number.
HYB_COLD uint32_t add_group(Report &report, const FiberBlock &block, uint32_t first) {
  constexpr uint32_t most_runs = 4;
  uint32_t count = 0, named = 0;
  for (uint32_t rank = first; rank < block.threads; rank++) count += are_together(block, first, rank);
  add_text(report, count == 1 ? "thread " : "threads ");
  for (uint32_t rank = first, runs = 0; named < count && runs < most_runs; rank++) {
    if (!are_together(block, first, rank)) continue;
    const uint32_t start = rank;
    while (rank + 1 < block.threads && are_together(block, first, rank + 1)) rank++;
    if (runs++ > 0) add_text(report, ", ");
    add_thread(report, block, start);
    named += rank - start + 1;
    if (rank == start) continue;
    add_text(report, "-");
    add_thread(report, block, rank);
  }
  if (named < count) add_text(report, " and %u more", count - named);
  return count;
}

// Says where all the threads are, at a time when none of them can go on.
HYB_COLD void add_census(Report &report, const FiberBlock &block) {
  for (uint32_t rank = 0; rank < block.threads; rank++) {
    uint32_t first = 0;
    while (!are_together(block, first, rank)) first++;
    if (first < rank) continue;
    add_text(report, rank == 0 ? ": " : "; ");
    const bool is_one = add_group(report, block, rank) == 1;
    if (is_alive(block, rank)) {
      add_text(report, is_one ? " waits " : " wait ");
      add_position(report, context_of(block), fiber_at(block, rank).waits_at);
    } else {
      add_text(report, is_one ? " has returned" : " have returned");
    }
  }
}

HYB_COLD void record_hazard(Hazard &hazard, const Thread &thread, int32_t position, const Report &report) {
  if (__atomic_exchange_n(&hazard.is_taken, 1, __ATOMIC_RELAXED) != 0) return;
  const Dim3 block = thread.block, index = thread.index;
  hazard.report = report;
  hazard.fault = {HYB_FAULT_HAZARD,
                  position,
                  {block.x, block.y, block.z},
                  {index.x, index.y, index.z},
                  {reinterpret_cast<intptr_t>(hazard.report.text), 0}};
  __atomic_store_n(&context(thread).state->faulted, 1, __ATOMIC_RELAXED);
}

inline void record_hazard(const Thread &thread, int32_t position, const Report &report) {
  record_hazard(*thread.launch->hazard, thread, position, report);
}

// True only once for each position. Static, so that satellites never share the flags.
static inline bool is_first_warning(const FiberBlock &block, int32_t position) {
  static bool *const warned = new bool[static_cast<size_t>(context_of(block).manifest->position_count) + 1]();
  bool *flag = &warned[find_position(context_of(block), position) != nullptr ? position + 1 : 0];
  return !__atomic_load_n(flag, __ATOMIC_RELAXED) && !__atomic_exchange_n(flag, true, __ATOMIC_RELAXED);
}

// For a barrier that opens without the whole block at it. GPUs let many such programs through, so outside the checking
// mode this only warns, and at once, since the kernel may never end. False after it has recorded a hazard.
HYB_COLD bool tolerate_split_barrier(const FiberBlock &block) {
  if (block.checker == nullptr && !is_first_warning(block, block.barrier)) return true;
  Report report;
  add_text(report, "Only part of ");
  add_block(report, block);
  add_text(report, " reaches a barrier");
  add_census(report, block);
  if (block.checker == nullptr) {
    (void)fprintf(stderr, "hybridizer: warning: %s.\n", report.text);
    return true;
  }
  uint32_t rank = 0;
  while (!is_alive(block, rank)) rank++;
  record_hazard(fiber_at(block, rank).thread, fiber_at(block, rank).waits_at, report);
  return false;
}

[[noreturn]] HYB_COLD void end_in_deadlock(const Fiber &fiber) {
  Report report;
  add_text(report, "A warp operation in ");
  add_block(report, *fiber.block);
  add_text(report, " can never end");
  add_census(report, *fiber.block);
  record_hazard(fiber.thread, fiber.waits_at, report);
  throw ThreadExit{};
}

HYB_COLD void record_split_grid(const FiberBlock &waiting, const FiberBlock &returned) {
  Report report;
  add_text(report, "Only part of the grid reaches a barrier: ");
  add_block(report, waiting);
  add_text(report, " waits ");
  add_position(report, context_of(waiting), waiting.paused->waits_at);
  add_text(report, "; ");
  add_block(report, returned);
  add_text(report, " has returned");
  record_hazard(waiting.paused->thread, waiting.paused->waits_at, report);
}

} // namespace hyb::machinery

#endif

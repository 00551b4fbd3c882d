// cpu/races.h: the checking mode. The transcoder puts these calls around all that threads or iterations may share.
#ifndef HYBRIDIZER_CPU_RACES_H
#define HYBRIDIZER_CPU_RACES_H

#include <hybridizer/cpu/global_races.h>
#include <hybridizer/cpu/shared_races.h>
#include <hybridizer/locks.h>

namespace hyb {
namespace machinery {

// These are null in a kernel that is not checked or has no barriers, which may call the same methods.
HYB_INLINE SharedRaces *shared_races(const Thread &thread) {
  return thread.fiber != nullptr ? static_cast<SharedRaces *>(thread.fiber->block->checker) : nullptr;
}

HYB_INLINE GlobalRaces *global_races(const Thread &thread) {
  return static_cast<GlobalRaces *>(__atomic_load_n(&thread.launch->checker, __ATOMIC_ACQUIRE));
}

inline GlobalRaces &start_checking(const Thread &thread) {
  if (global_races(thread) == nullptr) {
    LaunchChecker *own = new GlobalRaces(*thread.launch), *other = nullptr;
    if (!__atomic_compare_exchange_n(&thread.launch->checker, &other, own, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
      delete own;
  }
  return *global_races(thread);
}

// A task that is no fiber keeps its worker until it ends.
inline Task &task_of(const Thread &thread) {
  if (thread.fiber != nullptr) return shared_races(thread)->task_of(*thread.fiber, *global_races(thread));
  thread_local Task task;
  return task;
}

// The code around parallel loops comes before or after all their iterations.
HYB_INLINE bool is_task(const Thread &thread) {
  return !thread.is_serial && global_races(thread) != nullptr;
}

HYB_INLINE bool is_on_own_stack(const Thread &thread, const void *address) {
  if (thread.fiber == nullptr) return is_on_stack(thread, address);
  const auto number = reinterpret_cast<uintptr_t>(address);
  return number >= stack_pointer() && number < reinterpret_cast<uintptr_t>(thread.fiber);
}

HYB_NOINLINE inline void note_site(const Thread &thread, const Site &site, bool is_struct) {
  if (!is_task(thread) || is_on_own_stack(thread, site.address)) return;
  SharedRaces *shared = shared_races(thread);
  Task &task = task_of(thread);
  const bool is_shared = shared != nullptr && shared->touch(*thread.fiber, site, is_struct);
  global_races(thread)->touch(thread, task, site, !is_shared);
}

} // namespace machinery

// At the start of each thread of a block kernel.
inline void note_thread(Thread &thread) {
  using namespace machinery;
  start_checking(thread);
  if (thread.fiber != nullptr) {
    FiberBlock &block = *thread.fiber->block;
    if (block.checker == nullptr) block.checker = new SharedRaces(block.threads);
    shared_races(thread)->enter(thread);
  }
  const uint64_t number = flatten<uint64_t>(thread.block, grid_size(thread)).rank * volume(context(thread).block) +
                          flatten<uint64_t>(thread.index, block_size(thread)).rank;
  task_of(thread) = {static_cast<uint32_t>(number)};
}

template <class T, int rank> void note_argument(Thread &thread, Array<T, rank> array, bool is_written) {
  machinery::start_checking(thread).add_argument(array.data, static_cast<size_t>(array.length) * sizeof(T), is_written);
}

inline void note_loop(Thread &thread, int64_t first, int64_t first_row, int64_t width) {
  machinery::start_checking(thread).begin_loop(first, first_row, width);
}

inline void note_iteration(Thread &thread, int64_t index, int64_t row) {
  machinery::task_of(thread) = {machinery::global_races(thread)->number_of(index, row)};
}

// The task may now come to what earlier ones on its worker have used.
inline void note_worker(Thread &thread) {
  if (machinery::is_task(thread) && thread.fiber == nullptr)
    machinery::task_of(thread).worker = static_cast<uint16_t>(uint32_t(thread_token(thread)) % 511 + 1);
}

template <class T> void note_new(Thread &thread, const T *memory, int64_t more_bytes) {
  if (machinery::is_task(thread)) machinery::global_races(thread)->forget(memory, sizeof(T) + size_t(more_bytes));
}

template <class T, int rank> void note_new(Thread &thread, Array<T, rank> array, int64_t) {
  if (array.length > 0) note_new(thread, array.data, (array.length - 1) * int64_t{sizeof(T)});
}

template <class T> void note_shared_array(Thread &thread, Array<T> array, int32_t origin) {
  if (auto *races = machinery::shared_races(thread))
    races->watch(thread, array.data, static_cast<size_t>(array.length), sizeof(T), origin);
}

template <class T> void note_access(Thread &thread, int how, const T *address, int64_t index, int32_t position) {
  if (how == reads && machinery::is_task(thread) && machinery::global_races(thread)->is_input(address)) return;
  machinery::note_site(thread, {address, sizeof(T), nullptr, index, position, how}, std::is_class_v<T>);
}

template <class T>
void note_store(Thread &thread, int how, const T *address, std::common_type_t<T> value, int64_t index,
                int32_t position) {
  machinery::note_site(thread, {address, sizeof(T), &value, index, position, how}, std::is_class_v<T>);
}

// An address may stand for all that follows it.
inline void note_lent(Thread &thread, const void *address) {
  if (auto *races = machinery::shared_races(thread)) races->lend(address, SIZE_MAX);
}

template <class T, int rank> void note_lent(Thread &thread, Array<T, rank> array) {
  note_lent(thread, array.data);
}

inline void note_fence(Thread &thread) {
  if (auto *races = machinery::shared_races(thread)) races->fence(*thread.fiber);
  if (machinery::is_task(thread)) machinery::task_of(thread).has_fenced = true;
}

inline void checked_sync_warp(Thread &thread, uint32_t mask, int32_t position) {
  if (auto *races = machinery::shared_races(thread))
    races->sync_warp(thread, mask, position, *machinery::global_races(thread));
  else
    sync_warp(thread, mask, position);
}

} // namespace hyb

#endif

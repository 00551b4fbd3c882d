// locks.h: locks, waiting, and what each thread keeps for itself.
//
// Arrays have no header and other objects no room in theirs, so a launch keeps its locks in a hash trie on its heap,
// by address. Entries are only ever added. No two objects share a lock, and a fault leaves nothing for the next launch.
#ifndef HYBRIDIZER_LOCKS_H
#define HYBRIDIZER_LOCKS_H

#include <hybridizer/atomics.h>

#ifndef __CUDACC__
#include <hybridizer/cpu/waiting.h>
#endif

namespace hyb {

// Differs between threads that take turns or run at the same time, and is never 0 or more, as the ids of .NET's are.
HYB_INLINE int32_t thread_token([[maybe_unused]] const Thread &thread) {
#ifdef __CUDACC__
  const uint32_t block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const uint32_t token = block << 10 | ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
#else
  const uint32_t token =
      thread.fiber == nullptr
          ? uint32_t(thread.worker)
          : uint32_t(machinery::flatten<uint64_t>(thread.block, grid_size(thread)).rank) << 10 | thread.fiber->rank;
#endif
  return int32_t(token | 0x80000000U);
}

// In nanoseconds, since some time in the past.
HYB_INLINE int64_t read_clock() {
#ifdef __CUDACC__
  return int64_t(machinery::nanoseconds());
#else
  return int64_t(machinery::host_services->milliseconds() * 1e6);
#endif
}

// Since the first call in the launch.
HYB_INLINE int64_t launch_nanoseconds(const Thread &thread) {
  int64_t *place = &machinery::context(thread).state->first_clock_reading;
  const int64_t first = atomic_compare_exchange<relaxed>(place, read_clock(), int64_t{0});
  return first == 0 ? 0 : read_clock() - first;
}

// From 1, and another at each call in a launch.
HYB_INLINE int64_t serial_number(const Thread &thread) {
  return int64_t(machinery::fetch_add(&machinery::context(thread).state->serial_numbers, 1)) + 1;
}

HYB_INLINE bool launch_has_faulted(const Thread &thread) {
  return load_relaxed(&machinery::context(thread).state->faulted) != 0;
}

namespace machinery {

// A thread that has waited so many rounds in vain ends if the launch has faulted: it may wait for one that is gone.
constexpr int32_t patient_rounds = 1024;

HYB_INLINE void end_if_forsaken(Thread &thread, int32_t round, int32_t position) {
  check_stop(thread, HYB_STOP_IN_LOOPS);
  // Only the first fault is recorded, so the kind does not matter.
  if (round >= patient_rounds && launch_has_faulted(thread)) fault(thread, HYB_FAULT_POLLING, position);
}

} // namespace machinery

// For each round of a wait, from 0. Later ones take longer.
HYB_INLINE void pause(Thread &thread, int32_t round, int32_t position) {
  machinery::end_if_forsaken(thread, round, position);
#ifdef __CUDACC__
  __nanosleep(32U << min(round, 15));
#else
  constexpr int32_t spinning_rounds = 8;
  if (thread.fiber != nullptr) {
    thread.fiber->block->idle_turns = 0;
    machinery::yield(thread.fiber);
  }
  if (round >= spinning_rounds) return machinery::yield_processor();
  for (int32_t left = 256 << round; left > 0; left--) machinery::spin();
#endif
}

namespace machinery {

// A thread's own copy of the variable at `original`. The value follows.
struct alignas(16) OwnCopy {
  OwnCopy *next;
  const void *original;
  int32_t version;
};

struct alignas(16) TrieEntry {
  uint64_t key;
  uintptr_t children[4];
  uint32_t next_ticket, serving; // they are equal while the lock is free
  int32_t owner;                 // its token, or 0
  uint32_t depth;                // how often the owner has entered again
  TrieEntry *held_before;        // by the owner
  OwnCopy *copies;               // in the entry of a thread
};

// Null if the heap is full. It takes values only, so that the caller's Thread can stay in registers.
HYB_NOINLINE inline TrieEntry *find_entry(const Launch *launch, uintptr_t *place, uint64_t key) {
  constexpr uintptr_t being_made = 1;
  // Different keys have different products, so a path ends after 32 steps at most.
  for (uint64_t path = key * 0x9E3779B97F4A7C15U;; path <<= 2) {
    uintptr_t found = load_relaxed(place);
    while (found <= being_made) {
      if (found == 0 && atomic_compare_exchange<relaxed>(place, being_made, found) == 0) {
        auto *made = static_cast<TrieEntry *>(take_heap(launch, sizeof(TrieEntry)));
        if (made != nullptr) *made = {key};
        store_volatile(place, reinterpret_cast<uintptr_t>(made));
        return made;
      }
      found = load_relaxed(place);
    }
    auto *entry = reinterpret_cast<TrieEntry *>(found);
    if (load_relaxed(&entry->key) == key) return entry;
    place = &entry->children[path >> 62];
  }
}

HYB_INLINE TrieEntry &entry_of(Thread &thread, uint64_t key, int32_t position) {
  TrieEntry *entry = find_entry(thread.launch, &context(thread).state->entries, key);
  if (entry == nullptr) fault(thread, HYB_FAULT_HEAP, position, sizeof(TrieEntry));
  return *entry;
}

// No address has the highest bit, as a token has.
HYB_INLINE uint64_t own_key(const Thread &thread, uint32_t number) {
  return uint64_t(thread_token(thread)) << 32 | number;
}

HYB_INLINE TrieEntry &lock_at(int64_t handle) {
  return *reinterpret_cast<TrieEntry *>(handle);
}

HYB_INLINE bool enter_again(const Thread &thread, TrieEntry &lock) {
  if (load_relaxed(&lock.owner) != thread_token(thread)) return false;
  lock.depth++;
  return true;
}

HYB_INLINE void take_lock(Thread &thread, TrieEntry &lock) {
  store_relaxed(&lock.owner, thread_token(thread));
  lock.held_before = thread.held;
  thread.held = &lock;
}

HYB_INLINE void release_lock(TrieEntry &lock) {
  store_relaxed(&lock.owner, 0);
  const uint32_t next = lock.serving + 1;
#ifdef __CUDACC__
  asm volatile("st.release.gpu.u32 [%0], %1;" : : "l"(&lock.serving), "r"(next) : "memory");
#else
  __atomic_store_n(&lock.serving, next, __ATOMIC_RELEASE);
#endif
}

#ifdef HYB_HAS_LOCKS
HYB_NOINLINE inline void abandon_locks(TrieEntry *held) {
  while (held != nullptr) {
    TrieEntry &lock = *held;
    held = lock.held_before;
    lock.depth = 0;
    release_lock(lock);
  }
}
#endif

HYB_INLINE bool enter_if_free(Thread &thread, TrieEntry &lock) {
  const uint32_t ticket = load_relaxed(&lock.serving);
  if (load_relaxed(&lock.next_ticket) != ticket ||
      atomic_compare_exchange<ordered>(&lock.next_ticket, ticket + 1, ticket) != ticket)
    return false;
  take_lock(thread, lock);
  return true;
}

} // namespace machinery

// Gives a handle for the functions below. An array gets a new box each time that it becomes an object. Programs use
// the lock numbered 0; those up to 2047 are for the kernel library.
HYB_INLINE int64_t find_lock(Thread &thread, const void *object, bool is_array_box, int32_t number, int32_t position) {
  struct Box : Object {
    const void *data;
  };
  if (is_array_box) object = static_cast<const Box *>(object)->data;
  uint64_t key = reinterpret_cast<uintptr_t>(object) + (uint64_t(number) << 52);
#ifdef __CUDACC__
  // All threads have their stacks at the same addresses.
  if (__isLocal(machinery::for_space_test(object)))
    key = machinery::own_key(thread, uint32_t(key) + (uint32_t(number) << 20));
#endif
  return reinterpret_cast<int64_t>(&machinery::entry_of(thread, key, position));
}

template <class T, int Rank>
HYB_INLINE int64_t find_lock(Thread &thread, Array<T, Rank> array, bool, int32_t number, int32_t position) {
  return find_lock(thread, array.data, false, number, position);
}

HYB_INLINE bool holds_lock(const Thread &thread, int64_t handle) {
  return load_relaxed(&machinery::lock_at(handle).owner) == thread_token(thread);
}

HYB_INLINE bool try_lock(Thread &thread, int64_t handle) {
  machinery::TrieEntry &lock = machinery::lock_at(handle);
  return machinery::enter_again(thread, lock) || machinery::enter_if_free(thread, lock);
}

// A GPU serves threads in order, so that each takes one atomic operation however many wait. They sleep for a part of
// the time that those ahead need, which leaves the memory system to the owner. A CPU takes whoever is running.
HYB_INLINE void enter_lock(Thread &thread, int64_t handle, int32_t position) {
  using namespace machinery;
  TrieEntry &lock = lock_at(handle);
  if (enter_again(thread, lock)) return;
  // How long the lock has had one owner, in parts of a round. One that faults leaves it, so the others wait for seconds
  // before they take it for one that was stopped at a barrier.
  constexpr uint32_t parts = 4096, long_stall = parts * patient_rounds;
  uint32_t stall = 0, before = 0;
#ifdef __CUDACC__
  constexpr uint32_t nanoseconds_each = 128, most_ahead = 8192;
  const uint32_t ticket = atomicAdd(&lock.next_ticket, 1);
  for (uint32_t serving; (serving = load_relaxed(&lock.serving)) != ticket; before = serving) {
    const uint32_t ahead = min(ticket - serving, most_ahead);
    stall = serving == before ? min(stall + 1 + ahead / 32, long_stall) : 0;
    end_if_forsaken(thread, int32_t(stall / parts), position);
    __nanosleep(ahead * nanoseconds_each);
  }
  asm volatile("fence.acq_rel.gpu;" ::: "memory");
  take_lock(thread, lock);
#else
  for (int32_t round = 0; !enter_if_free(thread, lock); round += round < 16) {
    const uint32_t serving = load_relaxed(&lock.serving);
    stall = serving == before ? stall + (stall < long_stall) : 0;
    before = serving;
    end_if_forsaken(thread, int32_t(stall / parts), position);
    pause(thread, round, position);
  }
#endif
}

// For a lock that only thins threads out, and must cause no deadlock: false if its owner keeps it for long.
HYB_INLINE bool enter_unless_stuck(Thread &thread, int64_t handle, int32_t position) {
  using namespace machinery;
  constexpr int32_t most_stalls = 32;
  uint32_t before = 0;
  for (int32_t round = 0, stalls = 0; stalls < most_stalls; round += round < most_stalls) {
    if (try_lock(thread, handle)) return true;
    const uint32_t serving = load_relaxed(&lock_at(handle).serving);
    stalls = serving == before ? stalls + 1 : 0;
    before = serving;
    pause(thread, round, position);
  }
  return false;
}

// For a section that does nothing unless `term` beats a number. Most threads see that it does not, and need no lock.
// `Wins` has the bits 1, 2, 4 and 8 for a term that is less, equal, greater and unordered.
template <int Wins, class T>
HYB_INLINE T enter_to_replace(Thread &thread, T *best, std::common_type_t<T> term, int64_t handle, int32_t position) {
  using namespace machinery;
  if (enter_again(thread, lock_at(handle))) return *best;
  for (int32_t round = 0;; round += round < 10) {
    const T seen = load_relaxed(best);
    if ((Wins & (term < seen ? 1 : term == seen ? 2 : term > seen ? 4 : 8)) == 0) return seen;
    if (enter_if_free(thread, lock_at(handle))) return *best;
    pause(thread, round, position);
  }
}

// False if the thread does not hold it.
HYB_INLINE bool exit_lock(Thread &thread, int64_t handle) {
  machinery::TrieEntry &lock = machinery::lock_at(handle);
  if (!holds_lock(thread, handle)) return false;
  if (lock.depth > 0) {
    lock.depth--;
    return true;
  }
  if (thread.held == &lock) {
    thread.held = lock.held_before;
  } else {
    machinery::TrieEntry *later = thread.held;
    while (later != nullptr && later->held_before != &lock) later = later->held_before;
    if (later != nullptr) later->held_before = lock.held_before;
  }
  machinery::release_lock(lock);
  return true;
}

namespace machinery {

HYB_NOINLINE inline OwnCopy *add_copy(const Launch *launch, OwnCopy **copies, const void *original, uint64_t size) {
  auto *copy = static_cast<OwnCopy *>(take_heap(launch, sizeof(OwnCopy) + size));
  if (copy == nullptr) return nullptr;
  *copy = {*copies, original, 0};
  clear(reinterpret_cast<uint8_t *>(copy + 1), size);
  return *copies = copy;
}

} // namespace machinery

// The thread's own copy of a variable. It starts as zeros, and again when `version` changes.
template <class T> HYB_INLINE T *own_copy(Thread &thread, T *original, int32_t version, int32_t position) {
  using namespace machinery;
  constexpr uint64_t size = (sizeof(T) + 15) & ~uint64_t{15};
  if (thread.copies == nullptr) thread.copies = &entry_of(thread, own_key(thread, UINT32_MAX), position).copies;
  OwnCopy *copy = *thread.copies;
  while (copy != nullptr && copy->original != original) copy = copy->next;
  if (copy == nullptr) copy = add_copy(thread.launch, thread.copies, original, size);
  if (copy == nullptr) fault(thread, HYB_FAULT_HEAP, position, size);
  if (copy->version != version) {
    copy->version = version;
    clear(reinterpret_cast<uint8_t *>(copy + 1), size);
  }
  return reinterpret_cast<T *>(copy + 1);
}

} // namespace hyb

#endif

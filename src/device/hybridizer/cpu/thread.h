// cpu/thread.h: a kernel's thread on the CPU: its indices, faults and stack.
#ifndef HYBRIDIZER_CPU_THREAD_H
#define HYBRIDIZER_CPU_THREAD_H

#include <hybridizer/basics.h>
#include <stdlib.h>
#include <string.h>

namespace hyb {
namespace machinery {

struct Fiber;
struct Hazard;

// What a launch has in the checking mode: see races.h.
struct LaunchChecker {
  virtual ~LaunchChecker() = default;
};

struct Launch {
  HybContext context;
  int32_t needs;
  Arena *arenas;            // with HYB_NEEDS_HEAP, one per worker: they last from one parallel loop to the next
  Hazard *hazard = nullptr; // with HYB_NEEDS_BARRIERS
  mutable LaunchChecker *checker = nullptr;
};

// Those of the launches, for code that has no Launch at hand.
inline const HybHostServices *host_services;

HYB_INLINE int32_t worker_count() {
  return host_services->worker_count();
}

// Thrown to end a thread whose fault is recorded.
struct ThreadExit {};

// Thrown by a function that users call by its CUDA name, which has no Thread through which to record a fault.
struct Trap {
  enum Cause { asked, surface } cause;
};

} // namespace machinery

struct Thread {
  const machinery::Launch *launch;
  Dim3 index;
  Dim3 block;
  machinery::Arena arena;
  uint8_t *shared;
  int32_t shared_used;
  uint32_t polls;
  uintptr_t stack_limit;
  machinery::Fiber *fiber; // with HYB_NEEDS_BARRIERS
  machinery::Spared spared;
  uint32_t failed_lanes; // of a gang: see simd/survivors.h
  bool is_serial;
  int16_t worker;
  uintptr_t stack_base;
  machinery::Remembered *remembered;
  machinery::OwnCopy **copies; // see locks.h; null until it is needed
  machinery::TrieEntry *held;  // the lock that it has entered last
};

namespace machinery {

HYB_INLINE const HybContext &context(const Thread &thread) {
  return thread.launch->context;
}

HYB_INLINE bool has_faulted(const Launch &launch) {
  return __atomic_load_n(&launch.context.state->faulted, __ATOMIC_RELAXED) != 0;
}

inline void record_fault(const Launch &launch, const HybFault &fault) {
  if (__atomic_exchange_n(&launch.context.state->faulted, 1, __ATOMIC_RELAXED) == 0) *launch.context.fault = fault;
}

// For memory that the machinery itself could not get.
inline void record_no_memory(const Launch &launch, int64_t bytes) {
  record_fault(launch, {HYB_FAULT_HEAP, -1, {}, {}, {bytes, 0}});
}

HYB_INLINE void note_fault(const Launch *launch, Dim3 block, Dim3 index, int32_t kind, int32_t position, int64_t a,
                           int64_t b) {
  record_fault(*launch, {kind, position, {block.x, block.y, block.z}, {index.x, index.y, index.z}, {a, b}});
}

// It takes values only, so that the caller's Thread can stay in registers.
[[noreturn]] __attribute__((cold)) HYB_NOINLINE inline void
end_thread(const Launch *launch, Dim3 block, Dim3 index, int32_t kind, int32_t position, int64_t a, int64_t b) {
  note_fault(launch, block, index, kind, position, a, b);
  throw ThreadExit{};
}

// False if `work` ended in a fault. No exception may leave a loop's work, a fiber or the satellite.
template <class Work> HYB_INLINE bool completes(const Launch &launch, Work work) {
  try {
    work();
    return true;
  } catch (const ThreadExit &) {
    return false;
  } catch (const Trap &trap) {
    record_fault(launch, {HYB_FAULT_TRAP, -1, {}, {}, {trap.cause, 0}});
    return false;
  }
}

HYB_INLINE Thread new_thread(const Launch &launch) {
  Thread thread{};
  thread.launch = &launch;
  if ((launch.needs & HYB_NEEDS_STACK) != 0) thread.stack_limit = launch.context.services->stack_limit();
  return thread;
}

#ifdef HYB_MSVC
// Its frame lies below all of its caller's.
HYB_NOINLINE inline uintptr_t stack_pointer() {
  return reinterpret_cast<uintptr_t>(_AddressOfReturnAddress());
}
#else
HYB_INLINE uintptr_t stack_pointer() {
  uintptr_t pointer;
#if defined(__x86_64__)
  asm volatile("mov %%rsp, %0" : "=r"(pointer));
#elif defined(__aarch64__)
  asm volatile("mov %0, sp" : "=r"(pointer));
#else
#error "Hybridizer's CPU flavors need x86-64 or AArch64."
#endif
  return pointer;
}
#endif

HYB_INLINE uint64_t fetch_add(uint64_t *counter, uint64_t amount) {
  return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
}

inline void *take_heap(const Launch *launch, uint64_t size) {
  const HybContext &context = launch->context;
  if (size > context.heap_size) return nullptr;
  const uint64_t start = fetch_add(&context.state->heap_used, size);
  if (start > context.heap_size - size) return nullptr;
  if (context.heap != nullptr) return context.heap + start;
  auto *block = static_cast<HybHeapBlock *>(malloc(sizeof(HybHeapBlock) + size));
  if (block == nullptr) return nullptr;
  *block = {__atomic_exchange_n(&context.state->heap_blocks, block, __ATOMIC_RELAXED), size};
  return block + 1;
}

// True of the thread that runs the method of a kernel, unless that is a block kernel.
HYB_INLINE bool is_serial(const Thread &thread) {
  return thread.is_serial;
}

// Known only within a parallel loop.
HYB_INLINE bool is_on_stack(const Thread &thread, const void *address) {
  const auto number = reinterpret_cast<uintptr_t>(address);
  return number >= stack_pointer() && number < thread.stack_base;
}

HYB_INLINE void clear(uint8_t *memory, uint64_t size) {
  memset(memory, 0, size);
}

HYB_INLINE uint8_t *shared_memory(const Thread &thread) {
  return thread.shared;
}

} // namespace machinery

HYB_INLINE Dim3 thread_index(const Thread &thread) {
  return thread.index;
}

HYB_INLINE Dim3 block_index(const Thread &thread) {
  return thread.block;
}

HYB_INLINE Dim3 block_size(const Thread &thread) {
  const int32_t *size = machinery::context(thread).block;
  return {size[0], size[1], size[2]};
}

HYB_INLINE Dim3 grid_size(const Thread &thread) {
  const int32_t *size = machinery::context(thread).grid;
  return {size[0], size[1], size[2]};
}

HYB_INLINE void memory_fence() {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

[[noreturn]] HYB_INLINE void fault(const Thread &thread, HybFaultKind kind, int32_t position, int64_t a = 0,
                                   int64_t b = 0) {
#ifdef HYB_HAS_LOCKS
  // Its fault comes before those of the threads that get the locks next.
  if (thread.held != nullptr) machinery::note_fault(thread.launch, thread.block, thread.index, kind, position, a, b);
  machinery::abandon_locks(thread.held);
#endif
  machinery::end_thread(thread.launch, thread.block, thread.index, kind, position, a, b);
}

HYB_INLINE void check_stack(const Thread &thread, int32_t position) {
  if (machinery::stack_pointer() < thread.stack_limit) fault(thread, HYB_FAULT_STACK, position);
}

} // namespace hyb

#endif

// cuda/thread.h: a GPU thread: its indices, barriers, faults and stack.
#ifndef HYBRIDIZER_CUDA_THREAD_H
#define HYBRIDIZER_CUDA_THREAD_H

#include <hybridizer/basics.h>
#include <hybridizer/cuda/gathered.h>
#include <hybridizer/cuda/workarounds.h>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "Hybridizer needs sm_70 or later: on older GPUs a thread cannot return or fault ahead of a barrier."
#endif

namespace hyb {
namespace machinery {
using Launch = HybContext;

// What a thread last saw of the HybSignals, and at which cycle: see stopping.h.
struct SeenSignals {
  uint32_t looked_at, polled_at;
  int32_t stop;
  bool can_stop, any_cancelled;
};
} // namespace machinery

struct Thread {
  const machinery::Launch *launch; // the kernel's own parameter, so reads through it become constant operands
  machinery::Arena arena;
  int32_t shared_used;
  uint32_t stack_limit;
  uint32_t stack_lowest;
  uint32_t barriers_passed;
  uint32_t polls;
  const machinery::Gathered *gathered; // within a loop that puts off its atomic operations
  machinery::Spared spared;
  machinery::Remembered *remembered;
  machinery::OwnCopy **copies; // see locks.h; null until it is needed
  machinery::TrieEntry *held;  // the lock that it has entered last
  uint32_t most_sharers;       // of a flat loop, unless it is 0
#ifdef HYB_SIGNALS
  machinery::SeenSignals signals;
#endif
};

namespace machinery {

HYB_INLINE const HybContext &context(const Thread &thread) {
  return *thread.launch;
}

HYB_INLINE Dim3 signed_dimensions(uint3 value) {
  return {static_cast<int32_t>(value.x), static_cast<int32_t>(value.y), static_cast<int32_t>(value.z)};
}

// Unlike a trap, it leaves the CUDA context usable.
[[noreturn]] HYB_INLINE void exit_thread() {
  asm volatile("exit;" ::: "memory");
  __builtin_unreachable();
}

HYB_INLINE uint32_t poll(const uint32_t &word) {
  return *static_cast<const volatile uint32_t *>(&word);
}

HYB_INLINE uint64_t nanoseconds() {
  uint64_t time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

// For counters that may wrap around.
HYB_INLINE bool is_behind(uint32_t counter, uint32_t goal) {
  return static_cast<int32_t>(counter - goal) < 0;
}

HYB_NOINLINE inline void record_fault(HybLaunchState *state, HybFault *record, int32_t kind, int32_t position,
                                      int64_t a, int64_t b) {
  // The loops that a staged kernel's master has queued come before its own fault.
  while (blockIdx.x == 0 && is_behind(poll(state->blocks_finished), poll(state->blocks_awaited)))
    if (poll(state->faulted) != 0) return;
  if (poll(state->faulted) != 0 || atomicExch(&state->faulted, 1U) != 0) return;
  const Dim3 block = signed_dimensions(blockIdx), index = signed_dimensions(threadIdx);
  *record = {HYB_FAULT_NONE, position, {block.x, block.y, block.z}, {index.x, index.y, index.z}, {a, b}};
  // The host may look while the kernel runs, so the kind comes last.
  __threadfence_system();
  *static_cast<volatile int32_t *>(&record->kind) = kind;
}

// A third as long at each check as `fault` is otherwise, for satellites with thousands of checks and nothing gathered.
HYB_NOINLINE inline void note_fault(const Launch *launch, int32_t kind, int32_t position, int64_t a, int64_t b) {
  record_fault(launch->state, launch->fault, kind, position, a, b);
}

HYB_INLINE uint32_t stack_pointer() {
  uint32_t pointer;
  asm volatile("stacksave.u32 %0;" : "=r"(pointer));
  return pointer;
}

HYB_INLINE uint64_t fetch_add(uint64_t *counter, uint64_t amount) {
  return atomicAdd(reinterpret_cast<unsigned long long *>(counter), static_cast<unsigned long long>(amount));
}

HYB_INLINE void *take_heap(const Launch *launch, uint64_t size) {
  if (size > launch->heap_size) return nullptr;
  const uint64_t start = fetch_add(&launch->state->heap_used, size);
  return start <= launch->heap_size - size ? launch->heap + start : nullptr;
}

// True of the thread that runs the method of a single or staged kernel, and of at most one in other kernels.
HYB_INLINE bool is_serial(const Thread &) {
  return (blockIdx.x | blockIdx.y | blockIdx.z | threadIdx.x | threadIdx.y | threadIdx.z) == 0;
}

HYB_INLINE bool is_on_stack(const Thread &, const void *address) {
  return __isLocal(machinery::for_space_test(address));
}

// The address and the size are multiples of 16. nvcc would do a memset byte by byte.
HYB_INLINE void clear(uint8_t *memory, uint64_t size) {
#pragma unroll 1 // each allocation has a copy of this loop
  for (uint64_t offset = 0; offset < size; offset += 16)
    asm volatile("st.v2.u64 [%0], {0, 0};" : : "l"(memory + offset) : "memory");
}

HYB_INLINE uint8_t *shared_memory(const Thread &) {
  extern __shared__ __align__(128) uint8_t hybridizer_shared_memory[];
  return hybridizer_shared_memory;
}

} // namespace machinery

HYB_INLINE Dim3 thread_index(const Thread &) {
  return machinery::signed_dimensions(threadIdx);
}

HYB_INLINE Dim3 block_index(const Thread &) {
  return machinery::signed_dimensions(blockIdx);
}

HYB_INLINE Dim3 block_size(const Thread &) {
  return machinery::signed_dimensions(blockDim);
}

HYB_INLINE Dim3 grid_size(const Thread &) {
  return machinery::signed_dimensions(gridDim);
}

// A block might loop forever waiting for what a faulted thread was to write, so now and then it looks for a fault.
HYB_INLINE void sync_threads(Thread &thread, int32_t /*position*/ = -1) {
#ifdef HYB_SIGNALS
  // No thread goes on with what one that was stopped has left unwritten.
  if (thread.signals.can_stop) {
    const bool is_whole = uint32_t(__syncthreads_count(1)) == blockDim.x * blockDim.y * blockDim.z;
    if (!is_whole && machinery::poll(thread.launch->state->faulted) != 0) machinery::exit_thread();
    return;
  }
#endif
  __syncthreads();
  if (__builtin_expect(++thread.barriers_passed % 4096 == 0, 0) && machinery::poll(thread.launch->state->faulted) != 0)
    machinery::exit_thread();
}

// For a variable that only a debugger reads. Even with -G, nvcc otherwise shows an old value for it after a loop's
// head.
HYB_INLINE void keep_in_memory(const void *variable) {
  asm volatile("" : : "l"(variable) : "memory");
}

HYB_INLINE void memory_fence() {
  __threadfence();
}

[[noreturn]] HYB_INLINE void fault(const Thread &thread, HybFaultKind kind, int32_t position, int64_t a = 0,
                                   int64_t b = 0) {
#ifdef HYB_COMPACT_FAULTS
  machinery::note_fault(thread.launch, kind, position, a, b);
#else
  if (thread.gathered != nullptr) machinery::hand_on_all(thread.gathered);
  machinery::record_fault(thread.launch->state, thread.launch->fault, kind, position, a, b);
#endif
  machinery::abandon_locks(thread.held);
  machinery::exit_thread();
}

// A frame is in use before its function can check, so there must be room for one more of the size last seen.
HYB_INLINE void check_stack(Thread &thread, int32_t position) {
  const uint32_t pointer = machinery::stack_pointer();
  if (pointer >= thread.stack_lowest) return;
  const uint32_t frame = thread.stack_lowest - pointer;
  thread.stack_lowest = pointer;
  if (pointer < thread.stack_limit + frame) fault(thread, HYB_FAULT_STACK, position);
}

} // namespace hyb

#endif

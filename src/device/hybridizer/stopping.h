// stopping.h: how a kernel reads its HybSignals. All of it needs HYB_SIGNALS, which a satellite defines if it has a
// kernel that can be stopped or that polls a token; in others the checks are empty.
//
// check_stop<Lanes>(thread, level) ends the thread with HYB_FAULT_STOPPED once the host's HybStop has come to that
// level. On a GPU, so many neighbouring lanes come to it together, and end together.
#ifndef HYBRIDIZER_STOPPING_H
#define HYBRIDIZER_STOPPING_H

#ifdef __CUDACC__
#include <hybridizer/cuda/thread.h>
#else
#include <hybridizer/cpu/thread.h>
#endif

namespace hyb {

// For `Lanes`, whatever its size.
constexpr uint32_t whole_block = 1024;

#if !defined(HYB_SIGNALS)

HYB_INLINE constexpr bool can_stop(const Thread &) {
  return false;
}

template <uint32_t Lanes = 1> HYB_INLINE void check_stop(Thread &, int32_t) {}

#elif defined(__CUDACC__)

namespace machinery {

// The 32-bit clock is slower to read.
HYB_INLINE uint32_t cycles() {
  return uint32_t(clock64());
}

// Whether it is time for a thread to look again, which it does about once in a millisecond.
HYB_INLINE bool is_due(uint32_t &looked_at) {
  const uint32_t now = cycles();
  if (__builtin_expect(now - looked_at < 1U << 20, 1)) return false;
  looked_at = now;
  return true;
}

// `stop`, with `any_cancelled` above it. The bus is slow, so every 131 us one thread reads them for all.
HYB_INLINE uint32_t read_signals(const Thread &thread) {
  if (thread.launch->has_signals == 0) return 0;
  auto *shared = reinterpret_cast<uint32_t *>(&thread.launch->state->signals);
  const uint64_t known = *static_cast<const volatile uint64_t *>(&thread.launch->state->signals);
  const auto now = uint32_t(nanoseconds() >> 17);
  if (uint32_t(known >> 32) == now || atomicExch(shared + 1, now) == now) return uint32_t(known);
  const uint32_t signals = *reinterpret_cast<const volatile uint16_t *>(thread.launch->signals);
  atomicMax(shared, signals);
  return signals;
}

// The fence empties the multiprocessor's cache, so that the blocks that start on it see that the launch has ended.
[[noreturn]] HYB_INLINE void stop(const Thread &thread) {
  __threadfence();
  fault(thread, HYB_FAULT_STOPPED, -1);
}

HYB_INLINE bool any_is_cancelled(Thread &thread) {
  if (is_due(thread.signals.polled_at)) thread.signals.any_cancelled = read_signals(thread) >> 8 != 0;
  return thread.signals.any_cancelled;
}

} // namespace machinery

HYB_INLINE bool can_stop(const Thread &thread) {
  return thread.signals.can_stop;
}

template <uint32_t Lanes = 1> HYB_INLINE void check_stop(Thread &thread, int32_t level) {
  using namespace machinery;
  if (!can_stop(thread)) return;
  const bool looks = is_due(thread.signals.looked_at);
  if (looks) thread.signals.stop = int32_t(read_signals(thread) & 0xFF);
  // The checks of inner loops may do all the looking, so those further out go by what they found.
  bool ends = (looks || level < HYB_STOP_IN_LOOPS) && thread.signals.stop >= level;
  if constexpr (Lanes > 32)
    ends = __syncthreads_or(ends) != 0;
  else if constexpr (Lanes > 1)
    ends = __any_sync(0xFFFFFFFFU >> (32 - Lanes) << (threadIdx.x % 32 / Lanes * Lanes), ends) != 0;
  if (ends) stop(thread);
}

HYB_INLINE void allow_stop(Thread &thread) {
  thread.signals.can_stop = true;
  thread.signals.looked_at = machinery::cycles();
}

// For all threads of a block kernel, as they start. They may end before it is time to look, so some blocks look at
// once. The others only ask their cache whether one of those has stopped.
HYB_INLINE void check_start(const Thread &thread) {
  using namespace machinery;
  constexpr uint32_t blocks_per_look = 61;
  if (__syncthreads_or(int(__ldca(&thread.launch->state->faulted))) != 0) exit_thread();
  if ((blockIdx.x + blockIdx.y + blockIdx.z + 1) % blocks_per_look != 0) return;
  if (__syncthreads_or((read_signals(thread) & 0xFF) >= HYB_STOP_BETWEEN_ITERATIONS) != 0) stop(thread);
}

#else

namespace machinery {

HYB_INLINE bool any_is_cancelled(const Thread &) {
  return true;
}

} // namespace machinery

HYB_INLINE bool can_stop(const Thread &thread) {
  return machinery::context(thread).has_signals != 0;
}

template <uint32_t Lanes = 1> HYB_INLINE void check_stop(const Thread &thread, int32_t level) {
  const volatile HybSignals *signals = machinery::context(thread).signals;
  if (__builtin_expect(signals->stop >= level, 0)) fault(thread, HYB_FAULT_STOPPED, -1);
}

#endif

#ifdef HYB_SIGNALS
HYB_INLINE bool is_cancelled(Thread &thread, int32_t number) {
  const volatile HybSignals *signals = machinery::context(thread).signals;
  return machinery::any_is_cancelled(thread) && signals->cancelled[number] != 0;
}

HYB_INLINE bool note_thrown_token(const Thread &thread, int32_t number) {
  static_cast<volatile HybSignals *>(machinery::context(thread).signals)->thrown = uint16_t(number + 1);
  return true;
}
#endif

} // namespace hyb

#endif

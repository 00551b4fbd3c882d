// cpu/run.h: the exported function around a kernel's body.
#ifndef HYBRIDIZER_CPU_RUN_H
#define HYBRIDIZER_CPU_RUN_H

#include <hybridizer/cpu/blocks.h>
#include <hybridizer/cpu/groups.h>
#include <hybridizer/cpu/parallel.h>
#include <hybridizer/cpu/thread.h>

namespace hyb::machinery {

inline bool open_heap(Launch &launch) {
  const size_t count = static_cast<size_t>(omp_get_max_threads());
  launch.arenas = static_cast<Arena *>(calloc(count, sizeof(Arena)));
  if (launch.arenas == nullptr) record_no_memory(launch, static_cast<int64_t>(count * sizeof(Arena)));
  return launch.arenas != nullptr;
}

// A hazard takes the place of any other fault, since that is likely its consequence.
inline void run_fibers(Launch &launch, const void *arguments, void (*start)(void *)) {
  thread_local Hazard hazard;
  hazard.is_taken = 0;
  launch.hazard = &hazard;
  (launch.context.grid_sync ? run_whole_grid : run_fiber_blocks)(launch, arguments, start);
  if (hazard.is_taken != 0) *launch.context.fault = hazard.fault;
}

template <Mode mode, int32_t needs, auto body, class Arguments>
void run(const HybContext &context, const Arguments &arguments) {
  constexpr bool has_heap = (needs & HYB_NEEDS_HEAP) != 0;
  Launch launch{context, needs, nullptr};
  if (has_heap && !open_heap(launch)) return;
  if constexpr (mode != Mode::Blocks) {
    completes(launch, [&] {
      Thread thread = new_thread(launch);
      body(thread, arguments);
    });
  } else if constexpr ((needs & HYB_NEEDS_BARRIERS) != 0) {
    run_fibers(launch, &arguments, run_fiber<body, Arguments>);
  } else {
    run_plain_blocks<body>(launch, arguments);
  }
  if (has_heap) free(launch.arenas);
}

} // namespace hyb::machinery

#define HYB_KERNEL(symbol, mode, needs, Arguments)                                                                     \
  static inline void symbol##_body(hyb::Thread &, const Arguments &);                                                  \
  extern "C" __attribute__((visibility("default"))) void symbol(const HybContext *context, const void *arguments) {    \
    hyb::machinery::run<hyb::machinery::Mode::mode, (needs), symbol##_body>(                                           \
        *context, *static_cast<const Arguments *>(arguments));                                                         \
  }                                                                                                                    \
  static inline void symbol##_body([[maybe_unused]] hyb::Thread &thread, [[maybe_unused]] const Arguments &arguments)

#define HYB_BOUNDED_KERNEL(symbol, mode, needs, Arguments, maxThreads, minBlocks)                                      \
  HYB_KERNEL(symbol, mode, needs, Arguments)

#endif

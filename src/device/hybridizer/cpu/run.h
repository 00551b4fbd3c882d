// cpu/run.h: what an exported function calls to run its method. `needs` is a set of HybNeeds.
#ifndef HYBRIDIZER_CPU_RUN_H
#define HYBRIDIZER_CPU_RUN_H

#include <hybridizer/cpu/blocks.h>
#include <hybridizer/cpu/groups.h>
#include <hybridizer/cpu/parallel.h>
#include <hybridizer/cpu/thread.h>

namespace hyb::machinery {

inline bool open_heap(Launch &launch) {
  const size_t count = static_cast<size_t>(worker_count());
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

template <int32_t needs, class Work> HYB_INLINE void with_launch(const HybContext &context, Work work) {
  constexpr bool has_heap = (needs & HYB_NEEDS_HEAP) != 0;
  if (host_services != context.services) host_services = context.services;
  Launch launch{context, needs, nullptr};
  if (has_heap && !open_heap(launch)) return;
  work(launch);
  delete launch.checker;
  if (has_heap) free(launch.arenas);
}

template <class Body> void call_body(Thread &thread, const Body &body) {
  body(thread);
}

} // namespace hyb::machinery

namespace hyb {

// Calls body(thread) on the calling thread. Its parallel loops use the other cores.
template <int32_t needs = 0, class Body> void run_once(const HybContext &context, const Body &body) {
  machinery::with_launch<needs>(context, [&](machinery::Launch &launch) {
    machinery::completes(launch, [&] {
      Thread thread = machinery::new_thread(launch);
      thread.is_serial = true;
      body(thread);
    });
  });
}

// Calls body(thread) for every thread of the grid.
template <int32_t needs = 0, class Body> void run_grid(const HybContext &context, const Body &body) {
  machinery::with_launch<needs>(context, [&](machinery::Launch &launch) {
    if constexpr ((needs & HYB_NEEDS_BARRIERS) != 0)
      machinery::run_fibers(launch, &body, machinery::run_fiber<machinery::call_body<Body>, Body>);
    else
      machinery::run_plain_blocks<machinery::call_body<Body>>(launch, body);
  });
}

} // namespace hyb

#endif

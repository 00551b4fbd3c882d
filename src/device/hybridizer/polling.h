// polling.h: ends a loop that polls its copy of the host's data, where the host's store would never reach it.
#ifndef HYBRIDIZER_POLLING_H
#define HYBRIDIZER_POLLING_H

#include <hybridizer/thread.h>

namespace hyb {

// For each time round such a loop. It is refused once the launch's HybWatch has come to `limit`.
HYB_INLINE void check_polling(Thread &thread, int32_t limit, int32_t position) {
  // On a GPU the word is read across the bus.
  constexpr uint32_t period = 4096;
  if (++thread.polls % period != 0) return;
  const volatile int32_t *watch = machinery::context(thread).watch;
  if ((watch != nullptr ? *watch : HYB_WATCH_BLIND) >= limit) fault(thread, HYB_FAULT_POLLING, position);
}

} // namespace hyb

#endif

// cpu/waiting.h: two ways to pass time.
#ifndef HYBRIDIZER_CPU_WAITING_H
#define HYBRIDIZER_CPU_WAITING_H

#include <hybridizer/basics.h>

#ifdef _WIN32
// As in windows.h, whose macros would clash with users' names.
extern "C" __declspec(dllimport) int SwitchToThread();
#else
#include <threads.h>
#endif

namespace hyb::machinery {

HYB_INLINE void yield_processor() {
#ifdef _WIN32
  SwitchToThread();
#else
  thrd_yield();
#endif
}

// Keeps the loop around it.
HYB_INLINE void spin() {
#ifdef HYB_MSVC
  __nop();
#else
  asm volatile("");
#endif
}

} // namespace hyb::machinery

#endif

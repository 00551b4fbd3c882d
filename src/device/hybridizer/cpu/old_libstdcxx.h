/* old_libstdcxx.h: compiled as C into each Linux satellite. Code from GCC 11 and 14 on calls these two functions of
 * libstdc++, which older systems lack. Neither is reached unless the process cannot go on. */
#ifndef HYBRIDIZER_CPU_OLD_LIBSTDCXX_H
#define HYBRIDIZER_CPU_OLD_LIBSTDCXX_H

#define HYB_ABORTS(name, symbol)                                                                                       \
  void name(void) __asm__(symbol);                                                                                     \
  __attribute__((weak, visibility("hidden"))) void name(void) {                                                        \
    __builtin_abort();                                                                                                 \
  }

HYB_ABORTS(hyb_throw_bad_array_new_length, "_ZSt28__throw_bad_array_new_lengthv")
HYB_ABORTS(hyb_call_terminate, "__cxa_call_terminate")

#undef HYB_ABORTS

#endif

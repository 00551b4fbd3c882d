// as_msvc.h: makes MinGW's g++ take the headers' branches for MSVC. The system's headers come first, since they need
// the attributes that those branches define away.
#include <algorithm>
#include <assert.h>
#include <cstddef>
#include <deque>
#include <float.h>
#include <intrin.h>
#include <inttypes.h>
#include <limits>
#include <math.h>
#include <new>
#include <omp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#define HYB_MSVC
#undef __forceinline
#define __forceinline inline
#undef __declspec
#define __declspec(attribute) __attribute((attribute))
#define __nop() asm volatile("nop")
#define __assume(condition) abort()
#define _InterlockedCompareExchange8(address, value, expected) __sync_val_compare_and_swap(address, expected, value)
#define _AddressOfReturnAddress() __builtin_frame_address(0)
#define __popcnt __builtin_popcountl
#define __popcnt64(value) (__builtin_popcountl(uint32_t(value)) + __builtin_popcountl(uint32_t((value) >> 32)))

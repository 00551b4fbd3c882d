// constant_memory.h: reading a static array that has a copy in CUDA's constant memory.
#ifndef HYBRIDIZER_CONSTANT_MEMORY_H
#define HYBRIDIZER_CONSTANT_MEMORY_H

#include <hybridizer/values.h>

#ifdef __CUDACC__
namespace hyb {

// Two loads, since one through a chosen pointer would be a generic load and miss the constant cache.
template <class T, int Rank>
HYB_INLINE T load_constant(const Thread &thread, int number, const T *copy, Array<T, Rank> array, int64_t index) {
  if (__builtin_expect((machinery::context(thread).constants_placed >> number & 1) != 0, 1)) return copy[index];
  return array[index];
}

} // namespace hyb
#endif

#endif

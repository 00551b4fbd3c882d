// cuda/streams.h: views of arrays whose elements are in step with a loop's index. The body works on a copy of its
// element in registers, and a run of them travels in accesses of up to 16 bytes. The body must write all of an
// element that is stored, since other threads may be writing what it leaves.
#ifndef HYBRIDIZER_CUDA_STREAMS_H
#define HYBRIDIZER_CUDA_STREAMS_H

#include <hybridizer/cuda/gathered.h>

#include <string.h>
#include <type_traits>

namespace hyb {
namespace machinery {

template <int Bytes>
using Unit =
    std::conditional_t<Bytes % 16 == 0, uint4,
                       std::conditional_t<Bytes % 8 == 0, uint2,
                                          std::conditional_t<Bytes % 4 == 0, uint32_t,
                                                             std::conditional_t<Bytes % 2 == 0, uint16_t, uint8_t>>>>;

template <class T, bool is_read, bool is_written> struct Stream {
  static constexpr int notes = 0;

  T *origin; // where the element of index 0 is, or would be
  bool is_aligned;

  template <int Width> struct Run { T items[Width]; };

  // Scattered narrow loads are served by the cache; scattered narrow stores would be worse than the plain loop.
  template <int Width> HYB_INLINE bool allows(int32_t start) {
    is_aligned = reinterpret_cast<uintptr_t>(origin + start) % sizeof(Unit<Width * sizeof(T)>) == 0;
    return is_aligned || !is_written;
  }

  template <int Width> HYB_INLINE void fetch(Run<Width> &run, int32_t index) const {
    if constexpr (is_read) {
      using Part = Unit<sizeof run>;
      if (is_written || is_aligned) {
        Part parts[sizeof run / sizeof(Part)];
#pragma unroll
        for (int part = 0; part < sizeof run / sizeof(Part); part++)
          parts[part] = reinterpret_cast<const Part *>(origin + index)[part];
        memcpy(&run, parts, sizeof run);
      } else {
#pragma unroll
        for (int item = 0; item < Width; item++) run.items[item] = (origin + index)[item];
      }
    }
  }

  template <int Width> HYB_INLINE void put(const Run<Width> &run, int32_t index) const {
    if constexpr (is_written) {
      using Part = Unit<sizeof run>;
      Part parts[sizeof run / sizeof(Part)];
      memcpy(parts, &run, sizeof run);
#pragma unroll
      for (int part = 0; part < sizeof run / sizeof(Part); part++)
        reinterpret_cast<Part *>(origin + index)[part] = parts[part];
    }
  }

  template <int Width> HYB_INLINE T *in(Run<Width> &run, int item) const {
    return &run.items[item];
  }
  HYB_INLINE T *at(int32_t index) const {
    return origin + index;
  }
  HYB_INLINE void start(int & /*next_share*/, Gathered *& /*note*/) const {}
  HYB_INLINE void finish() const {}
};

} // namespace machinery

template <class T> HYB_INLINE machinery::Stream<T, true, false> reads(T *origin) {
  return {origin, false};
}
template <class T> HYB_INLINE machinery::Stream<T, false, true> writes(T *origin) {
  return {origin, false};
}
template <class T> HYB_INLINE machinery::Stream<T, true, true> updates(T *origin) {
  return {origin, false};
}

template <int Alignment> HYB_INLINE bool is_aligned(const void *address) {
  return reinterpret_cast<uintptr_t>(address) % Alignment == 0;
}

template <int Alignment, class T> HYB_INLINE T *aligned(T *address) {
  return static_cast<T *>(__builtin_assume_aligned(address, Alignment));
}

// As __ldg, for any number. ptxas may move it past stores and share it between iterations. It has to be volatile, or
// nvcc would also move it ahead of the test that makes its address valid (tests/nvcc/early_loads.cu).
template <class T> HYB_INLINE T load_read_only(const T *address) {
  T value;
  if constexpr (sizeof(T) == 8) {
    uint64_t bits;
    asm volatile("ld.global.nc.b64 %0, [%1];" : "=l"(bits) : "l"(address));
    memcpy(&value, &bits, sizeof value);
  } else {
    uint32_t bits;
    if constexpr (sizeof(T) == 4) asm volatile("ld.global.nc.b32 %0, [%1];" : "=r"(bits) : "l"(address));
    if constexpr (sizeof(T) == 2) asm volatile("ld.global.nc.u16 %0, [%1];" : "=r"(bits) : "l"(address));
    if constexpr (sizeof(T) == 1) asm volatile("ld.global.nc.u8 %0, [%1];" : "=r"(bits) : "l"(address));
    memcpy(&value, &bits, sizeof value);
  }
  return value;
}

} // namespace hyb

#endif

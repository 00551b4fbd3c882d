// basics.h: the qualifiers and small types that the CUDA and CPU machinery have in common.
#ifndef HYBRIDIZER_BASICS_H
#define HYBRIDIZER_BASICS_H

#include <hybridizer/launch.h>
#include <hybridizer/manifest.h>
#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__) && !defined(__CUDACC__)
#define HYB_MSVC
#endif

#ifdef __CUDACC__
#define HYB_DEVICE __device__
#define HYB_INLINE __device__ __forceinline__
#define HYB_NOINLINE __device__ __noinline__
#elif defined(HYB_MSVC)
#include <hybridizer/cpu/msvc.h>
#define HYB_DEVICE
#define HYB_INLINE __forceinline
#define HYB_NOINLINE __declspec(noinline)
#else
#define HYB_DEVICE
#define HYB_INLINE inline __attribute__((always_inline))
#define HYB_NOINLINE __attribute__((noinline))
#endif

namespace hyb {

#ifdef __CUDACC__
constexpr bool is_gpu = true;
#else
constexpr bool is_gpu = false;
#endif

struct Dim3 {
  int32_t x, y, z;
};

namespace machinery {

struct OwnCopy;
struct TrieEntry;

// Leaves the locks of a thread that ends in a fault, as .NET's `finally` blocks would. See locks.h.
#ifdef HYB_HAS_LOCKS
HYB_NOINLINE inline void abandon_locks(TrieEntry *held);
#else
HYB_INLINE void abandon_locks(TrieEntry *) {}
#endif

// A piece of the launch's heap; its cells follow the header. The chunks after a thread's current one are spare.
struct alignas(16) Chunk {
  Chunk *next;
  uint64_t capacity;
};

struct HeapMark {
  Chunk *chunk; // null before the first allocation
  uint64_t used;
  uint64_t earlier; // the capacity of the chunks ahead of it
};

struct Arena {
  Chunk *first;
  HeapMark top;
  struct FreeBlocks *free_blocks; // see unmanaged.h
};

// For what may outlive the iteration that allocates it.
struct Spared {
  Arena arena;
  HeapMark published; // others may come to the cells before it, so those are never given back
  bool is_in_use;     // the innermost HeapScope is that of such an iteration
};

struct Remembered; // see collector.h

} // namespace machinery
} // namespace hyb

#endif

// static_shared.h: the array in a static field marked [SharedMemory]. Each block has its own, which starts unset.
#ifndef HYBRIDIZER_STATIC_SHARED_H
#define HYBRIDIZER_STATIC_SHARED_H

#include <hybridizer/values.h>

#ifndef __CUDACC__
#include <deque>
#include <hybridizer/cpu/per_thread.h>
#endif

namespace hyb {

// `field` only tells the instances apart.
template <class T, int32_t length, int field>
HYB_DEVICE Array<T> static_shared([[maybe_unused]] Thread &thread, int32_t type_id) {
  struct Storage {
    T items[length];
  };
#ifdef __CUDACC__
  __shared__ Storage storage;
  return {storage.items, length, type_id};
#else
  // A processor runs one block at a time, unless the whole grid has to meet at barriers.
  HYB_THREAD_LOCAL(std::deque<Storage>, blocks);
  const Dim3 block = block_index(thread), grid = grid_size(thread);
  const size_t own = machinery::context(thread).grid_sync ? size_t((block.z * grid.y + block.y) * grid.x + block.x) : 0;
  if (own >= blocks.size()) blocks.resize(own + 1);
  return {blocks[own].items, length, type_id};
#endif
}

} // namespace hyb

#endif

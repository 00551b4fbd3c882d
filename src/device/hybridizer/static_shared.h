// static_shared.h: the array in a static field marked [SharedMemory]. Each block has its own, which starts unset.
#ifndef HYBRIDIZER_STATIC_SHARED_H
#define HYBRIDIZER_STATIC_SHARED_H

#include <hybridizer/values.h>

namespace hyb {

#ifndef __CUDACC__
namespace machinery {

HYB_NOINLINE inline void *static_array_of(const Launch *launch, FiberBlock &block, int field, size_t size) {
  StaticArray *array = block.static_arrays;
  while (array != nullptr && array->field != field) array = array->next;
  if (array != nullptr) return array + 1;
  void *memory = operator new (sizeof(StaticArray) + size, std::align_val_t{alignof(StaticArray)}, std::nothrow);
  if (memory == nullptr) end_thread(launch, {}, {}, HYB_FAULT_HEAP, -1, int64_t(size), 0);
  block.static_arrays = new (memory) StaticArray{block.static_arrays, field};
  return block.static_arrays + 1;
}

} // namespace machinery
#endif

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
  // A worker runs one block at a time, unless the whole grid has to meet at barriers.
  if (machinery::context(thread).grid_sync && thread.fiber != nullptr) {
    void *items = machinery::static_array_of(thread.launch, *thread.fiber->block, field, sizeof(Storage));
    return {static_cast<T *>(items), length, type_id};
  }
  thread_local Storage storage;
  return {storage.items, length, type_id};
#endif
}

} // namespace hyb

#endif

// unmanaged.h: the blocks of NativeMemory and AllocHGlobal. Their addresses may travel as integers, which no analysis
// follows, so they are no part of an arena. They come from the launch's heap, and only freeing one lets it be reused.
#ifndef HYBRIDIZER_UNMANAGED_H
#define HYBRIDIZER_UNMANAGED_H

#include <hybridizer/thread.h>

namespace hyb {
namespace machinery {

// A block has 16 << size_class bytes. This lies just ahead of the address that is given out.
struct BlockHeader {
  uint32_t size_class;
  uint32_t offset; // of that address, from the start of the block
  uint64_t check;  // its complement, which tells the blocks in use from any other memory
};

constexpr uint32_t size_classes = 40;

// Whichever thread frees a block keeps it.
struct FreeBlocks {
  void *first[size_classes]; // each block starts with the address of the next
};

HYB_INLINE BlockHeader &header_of(void *address) {
  return static_cast<BlockHeader *>(address)[-1];
}

HYB_INLINE void *&free_list(Thread &thread, uint32_t size_class, int32_t position) {
  FreeBlocks *&lists = thread.arena.free_blocks;
  if (lists == nullptr) {
    lists = static_cast<FreeBlocks *>(take_heap(thread.launch, sizeof(FreeBlocks)));
    if (lists == nullptr) fault(thread, HYB_FAULT_HEAP, position, sizeof(FreeBlocks));
    *lists = {};
  }
  return lists->first[size_class];
}

} // namespace machinery

// `alignment` is a power of two, from 16 to 2^30.
HYB_INLINE int64_t allocate_unmanaged(Thread &thread, int64_t bytes, int64_t alignment, int32_t position) {
  using namespace machinery;
  if (bytes < 0 || bytes > heap_size(thread)) fault(thread, HYB_FAULT_HEAP, position, bytes);
  uint32_t size_class = 0;
  while (int64_t{16} << size_class < bytes + alignment) size_class++;
  if (size_class >= size_classes) fault(thread, HYB_FAULT_HEAP, position, bytes);
  void *&list = free_list(thread, size_class, position);
  void *block = list != nullptr ? list : take_heap(thread.launch, uint64_t{16} << size_class);
  if (block == nullptr) fault(thread, HYB_FAULT_HEAP, position, bytes);
  if (block == list) list = *static_cast<void **>(block);
  const auto offset = static_cast<uint32_t>(alignment - (reinterpret_cast<int64_t>(block) & (alignment - 1)));
  uint8_t *address = static_cast<uint8_t *>(block) + offset;
  header_of(address) = {size_class, offset, ~reinterpret_cast<uint64_t>(address)};
  return reinterpret_cast<int64_t>(address);
}

// The bytes that may be used there, or -1 if it is no block of this launch's that is in use.
HYB_INLINE int64_t unmanaged_size(void *address) {
  const machinery::BlockHeader &header = machinery::header_of(address);
  if (header.check != ~reinterpret_cast<uint64_t>(address)) return -1;
  return (int64_t{16} << header.size_class) - header.offset;
}

HYB_INLINE void free_unmanaged(Thread &thread, void *address, int32_t position) {
  machinery::BlockHeader &header = machinery::header_of(address);
  void *&list = machinery::free_list(thread, header.size_class, position);
  void *block = static_cast<uint8_t *>(address) - header.offset;
  header.check = 0;
  *static_cast<void **>(block) = list;
  list = block;
}

} // namespace hyb

#endif

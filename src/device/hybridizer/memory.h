// memory.h: statics, shared memory, the per-thread heap and the output log, over either flavor's Thread.
#ifndef HYBRIDIZER_MEMORY_H
#define HYBRIDIZER_MEMORY_H

#ifdef __CUDACC__
#include <hybridizer/cuda/thread.h>
#else
#include <hybridizer/cpu/thread.h>
#endif

namespace hyb {
namespace machinery {

// Small at first, since a GPU runs some hundred thousand arenas at once.
constexpr uint64_t first_chunk_bytes = 128 - sizeof(Chunk);
constexpr uint64_t largest_growth_bytes = 16384;

// Puts a spare or new chunk of at least `size` bytes at the head of the list `spares`; null if the heap is full.
// It takes and returns values only, so that the caller's Thread can stay in registers.
HYB_NOINLINE inline Chunk *next_chunk(const Launch *launch, Chunk *spares, uint64_t last_capacity, uint64_t size) {
  uint64_t capacity = last_capacity == 0 ? first_chunk_bytes : 2 * last_capacity;
  if (capacity > largest_growth_bytes) capacity = largest_growth_bytes;
  for (Chunk *spare = spares, *before = nullptr; spare != nullptr; before = spare, spare = spare->next) {
    if (spare->capacity >= size) {
      if (before == nullptr) return spare;
      before->next = spare->next;
      spare->next = spares;
      return spare;
    }
    // Doubling keeps iterations that each ask for a little more from taking a chunk each.
    if (capacity < 2 * spare->capacity) capacity = 2 * spare->capacity;
  }
  if (capacity < size) capacity = size;
  Chunk *chunk = static_cast<Chunk *>(take_heap(launch, sizeof(Chunk) + capacity));
  if (chunk != nullptr) *chunk = {spares, capacity};
  return chunk;
}

} // namespace machinery

HYB_INLINE void *statics(const Thread &thread) {
  return machinery::context(thread).statics;
}

// Every thread of a block makes the same calls, and so gets the same slices. `alignment` is a power of two up to 128.
HYB_INLINE void *allocate_shared(Thread &thread, int64_t bytes, int32_t alignment, int32_t position) {
  const int32_t given = machinery::context(thread).shared_bytes;
  const int32_t start = (thread.shared_used + alignment - 1) & -alignment;
  if (bytes < 0 || (bytes > 0 && bytes > given - start))
    fault(thread, HYB_FAULT_SHARED_MEMORY, position, static_cast<int64_t>(start + static_cast<uint64_t>(bytes)), given);
  thread.shared_used = start + static_cast<int32_t>(bytes);
  return machinery::shared_memory(thread) + start;
}

HYB_INLINE void *allocate_in(machinery::Arena &arena, Thread &thread, int64_t bytes, int32_t position) {
  using machinery::Chunk;
  if (bytes < 0) fault(thread, HYB_FAULT_HEAP, position, bytes);
  const uint64_t size = bytes == 0 ? 16 : (static_cast<uint64_t>(bytes) + 15) & ~uint64_t{15};
  machinery::HeapMark &top = arena.top;
  const uint64_t capacity = top.chunk != nullptr ? top.chunk->capacity : 0;
  if (top.chunk == nullptr || size > capacity - top.used) {
    Chunk *spares = top.chunk != nullptr ? top.chunk->next : arena.first;
    Chunk *chunk = machinery::next_chunk(thread.launch, spares, capacity, size);
    if (chunk == nullptr) fault(thread, HYB_FAULT_HEAP, position, bytes);
    if (top.chunk != nullptr)
      top.chunk->next = chunk;
    else
      arena.first = chunk;
    top = {chunk, 0, top.earlier + capacity};
  }
  uint8_t *memory = reinterpret_cast<uint8_t *>(top.chunk + 1) + top.used;
  top.used += size;
  machinery::clear(memory, size);
  return memory;
}

// Zeroed, 16-aligned and distinct. Valid on every thread until it is released or the launch ends.
HYB_INLINE void *allocate(Thread &thread, int64_t bytes, int32_t position) {
  return allocate_in(thread.arena, thread, bytes, position);
}

// In place of the thread, for an allocation that outlives its iteration in some loop.
struct Escaping {
  Thread &thread;
  HYB_INLINE operator Thread &() const {
    return thread;
  }
};

HYB_INLINE void *allocate(Escaping escaping, int64_t bytes, int32_t position) {
  Thread &thread = escaping.thread;
  return thread.spared.is_in_use ? allocate_in(thread.spared.arena, thread, bytes, position)
                                 : allocate(thread, bytes, position);
}

HYB_INLINE machinery::HeapMark heap_mark(const Thread &thread) {
  return thread.arena.top;
}

// Gives back what this thread has allocated since `mark`.
HYB_INLINE void heap_release(Thread &thread, machinery::HeapMark mark) {
  thread.arena.top = mark;
}

HYB_INLINE int64_t heap_size(const Thread &thread) {
  return static_cast<int64_t>(machinery::context(thread).heap_size);
}

// By this thread, with the ends of chunks that it has skipped.
HYB_INLINE int64_t heap_used(const Thread &thread) {
  return static_cast<int64_t>(thread.arena.top.earlier + thread.arena.top.used);
}

// Gives back what this thread has allocated since heap_used was `used`.
HYB_INLINE void heap_rewind(Thread &thread, int64_t used) {
  machinery::HeapMark mark{used > 0 ? thread.arena.first : nullptr, static_cast<uint64_t>(used), 0};
  while (mark.chunk != nullptr && mark.used > mark.chunk->capacity)
    mark = {mark.chunk->next, mark.used - mark.chunk->capacity, mark.earlier + mark.chunk->capacity};
  heap_release(thread, mark);
}

// Takes `bytes`, rounded up to a multiple of 8. Once one record is refused, all later ones are.
HYB_INLINE uint8_t *reserve_output(const Thread &thread, int32_t bytes) {
  const HybContext &context = machinery::context(thread);
  const uint64_t size = (uint64_t{static_cast<uint32_t>(bytes)} + 7) & ~uint64_t{7};
  const uint64_t start = machinery::fetch_add(&context.state->output_used, size);
  if (start + size <= context.output_size) return context.output + start;
  if (start <= context.output_size) context.state->output_end = start;
  return nullptr;
}

HYB_INLINE int64_t output_offset(const Thread &thread, const uint8_t *record) {
  return record - machinery::context(thread).output;
}

} // namespace hyb

#endif

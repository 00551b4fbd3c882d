// memory.h: statics, shared memory, the per-thread heap and the output log, over either flavor's Thread.
#ifndef HYBRIDIZER_MEMORY_H
#define HYBRIDIZER_MEMORY_H

#ifdef __CUDACC__
#include <hybridizer/cuda/stages.h>
#else
#include <hybridizer/cpu/thread.h>
#endif

namespace hyb {

// What is known of an allocation.
enum : uint32_t {
  with_pointers = 1,
  pinned = 2,     // other threads may come to it, so only its scope ends it, and no collection
  for_loops = 4,  // an array that a staged kernel makes for its parallel loops
  in_nursery = 8, // an array of numbers that leaves its iteration only for memory of the serial thread
  uncleared = 16,
};

namespace machinery {

// Each allocation is a cell, whose last word is its tag. So a chunk is walked from its end.
// A tag is the cell's size, a multiple of 16, plus with_pointers, pinned and the collector's two bits.
using Tag = uint64_t;

// Small at first, since a GPU runs some hundred thousand arenas at once.
constexpr uint64_t first_chunk_bytes = 128 - sizeof(Chunk);
// One cell that is alive keeps its whole chunk. A larger cell has a chunk to itself.
constexpr uint64_t shared_chunk_bytes = is_gpu ? 2048 : 4096;

HYB_INLINE uint8_t *cells_of(Chunk *chunk) {
  return reinterpret_cast<uint8_t *>(chunk + 1);
}

HYB_INLINE Tag &tag_before(uint8_t *end) {
  return reinterpret_cast<Tag *>(end)[-1];
}

// Makes one empty cell of the rest of a chunk.
HYB_INLINE void seal(Chunk *chunk, uint64_t used) {
  if (used < chunk->capacity) tag_before(cells_of(chunk) + chunk->capacity) = chunk->capacity - used;
}

// Puts a spare or new chunk for a cell of `size` bytes at the head of the list `spares`; null if the heap is full.
// It takes and returns values only, so that the caller's Thread can stay in registers.
HYB_NOINLINE inline Chunk *next_chunk(const Launch *launch, Chunk *spares, uint64_t last_capacity, uint64_t size) {
  const bool is_large = size > shared_chunk_bytes;
  uint64_t capacity = last_capacity == 0 || is_large ? first_chunk_bytes : 2 * last_capacity;
  for (Chunk *spare = spares, *before = nullptr; spare != nullptr; before = spare, spare = spare->next) {
    if (spare->capacity > (is_large ? 4 * size : shared_chunk_bytes)) continue;
    if (spare->capacity >= size) {
      if (before == nullptr) return spare;
      before->next = spare->next;
      spare->next = spares;
      return spare;
    }
    // Doubling keeps iterations that each ask for a little more from taking a chunk each.
    if (capacity < 2 * spare->capacity) capacity = 2 * spare->capacity;
  }
  if (!is_large && capacity > shared_chunk_bytes) capacity = shared_chunk_bytes;
  if (capacity < size) capacity = size;
  Chunk *chunk = static_cast<Chunk *>(take_heap(launch, sizeof(Chunk) + capacity));
  if (chunk != nullptr) *chunk = {spares, capacity};
  return chunk;
}

// Goes on to a chunk with room for the cell. False if the heap is full.
HYB_INLINE bool advance(Arena &arena, const Launch *launch, uint64_t size) {
  HeapMark &top = arena.top;
  const uint64_t capacity = top.chunk != nullptr ? top.chunk->capacity : 0;
  Chunk *chunk = next_chunk(launch, top.chunk != nullptr ? top.chunk->next : arena.first, capacity, size);
  if (chunk == nullptr) return false;
  if (top.chunk != nullptr) {
    seal(top.chunk, top.used);
    top.chunk->next = chunk;
  } else {
    arena.first = chunk;
  }
  top = {chunk, size > shared_chunk_bytes ? chunk->capacity - size : 0, top.earlier + capacity};
  if (top.used > 0) tag_before(cells_of(chunk) + top.used) = top.used;
  return true;
}

HYB_INLINE uint64_t cell_size(int64_t bytes) {
  return (static_cast<uint64_t>(bytes) + sizeof(Tag) + 15) & ~uint64_t{15};
}

// One cell of the serial thread's, from which a parallel loop takes the arrays that it leaves to that thread. They
// follow this header, and are collected together.
struct alignas(16) Nursery {
  uint64_t wanted, capacity;
};

// Null if there is no room.
HYB_INLINE void *take_from_nursery(const Thread &thread, int64_t bytes) {
  auto *nursery = static_cast<Nursery *>(context(thread).state->nursery);
  if (nursery == nullptr) return nullptr;
  const uint64_t size = cell_size(bytes), start = fetch_add(&nursery->wanted, size);
  if (start + size > nursery->capacity) return nullptr;
  uint8_t *memory = reinterpret_cast<uint8_t *>(nursery + 1) + start;
  clear(memory, size);
  return memory;
}

} // namespace machinery

#ifdef __CUDACC__
// The first chunk of a thread whose allocations no other thread sees. Local memory is interleaved by lane, so the
// accesses of a warp coalesce, and they stay in the multiprocessor's cache.
class LocalHeap {
public:
  HYB_INLINE explicit LocalHeap(Thread &thread) {
    chunk = {thread.arena.first, sizeof cells};
    thread.arena = {&chunk, {&chunk, 0, 0}, thread.arena.free_blocks};
  }

private:
  machinery::Chunk chunk;
  uint8_t cells[machinery::shared_chunk_bytes];
};

// How much a thread can allocate before it leaves its LocalHeap.
HYB_INLINE uint64_t local_room(const Thread &thread) {
  const machinery::HeapMark top = thread.arena.top;
  return top.chunk != nullptr && __isLocal(top.chunk) ? machinery::shared_chunk_bytes - top.used : 0;
}

// Ahead of a flat loop whose iterations hold `most` bytes at worst. Chunks can take twice as much. A large allocation
// that is not `usual` may never happen, and so does not take threads away.
HYB_INLINE void share_heap(Thread &thread, double usual, double most) {
  if (most <= static_cast<double>(local_room(thread))) return;
  const auto in_chunks = [](double bytes) { return 2 * (bytes + machinery::shared_chunk_bytes); };
  const double each = ::fmin(in_chunks(most), ::fmax(in_chunks(usual), double{HYB_HEAP_BYTES_PER_THREAD}));
  thread.most_sharers = max(__double2uint_rz(static_cast<double>(thread.launch->heap_size) / each), 1U);
}

// For the array of a growing list, whose elements have `size` bytes. Half of the LocalHeap is left to other things.
HYB_INLINE int32_t roomy_capacity(const Thread &thread, int32_t capacity, int32_t size) {
  constexpr int32_t most_elements = 32, most_bytes = 256;
  const bool is_local = !thread.spared.is_in_use && local_room(thread) >= machinery::shared_chunk_bytes / 2;
  return is_local ? max(capacity, min(most_elements, most_bytes / size)) : capacity;
}
#endif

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

template <uint32_t Traits>
HYB_INLINE void *allocate_in(machinery::Arena &arena, Thread &thread, int64_t bytes, int32_t position) {
  using namespace machinery;
  if (bytes < 0) fault(thread, HYB_FAULT_HEAP, position, bytes);
  const uint64_t size = cell_size(bytes);
  HeapMark &top = arena.top;
  if ((top.chunk == nullptr || size > top.chunk->capacity - top.used) && !advance(arena, thread.launch, size))
    fault(thread, HYB_FAULT_HEAP, position, bytes);
  uint8_t *memory = cells_of(top.chunk) + top.used;
  top.used += size;
  bool needs_clearing = (Traits & uncleared) == 0;
#ifdef __CUDACC__
  if constexpr ((Traits & for_loops) != 0) needs_clearing = !workers_clear(thread, memory, size);
#endif
  if (needs_clearing) clear(memory, size);
  tag_before(memory + size) = size | (Traits & (with_pointers | pinned));
  return memory;
}

// Zeroed unless `uncleared`, 16-aligned and distinct. Valid until it is released or collected, or the launch ends.
template <uint32_t Traits = 0> HYB_INLINE void *allocate(Thread &thread, int64_t bytes, int32_t position) {
  return allocate_in<Traits>(thread.arena, thread, bytes, position);
}

// In place of the thread, for an allocation that outlives its iteration in some loop.
struct Escaping {
  Thread &thread;
  HYB_INLINE operator Thread &() const {
    return thread;
  }
};

template <uint32_t Traits = 0> HYB_INLINE void *allocate(Escaping escaping, int64_t bytes, int32_t position) {
  Thread &thread = escaping.thread;
  if constexpr ((Traits & in_nursery) != 0) {
    if (void *memory = thread.spared.is_in_use ? machinery::take_from_nursery(thread, bytes) : nullptr) return memory;
  }
  return thread.spared.is_in_use ? allocate_in<Traits & ~for_loops>(thread.spared.arena, thread, bytes, position)
                                 : allocate<Traits>(thread, bytes, position);
}

// These two stand around a parallel loop. It gets a little more room than it `wanted` the last time.
HYB_INLINE void open_nursery(Thread &thread, const int64_t *wanted, int32_t position) {
  using namespace machinery;
  const auto most = static_cast<int64_t>(context(thread).heap_size / 8);
  const int64_t capacity = *wanted <= most ? *wanted + *wanted / 8 : 0;
  auto *nursery = static_cast<Nursery *>(allocate<uncleared>(thread, int64_t{sizeof(Nursery)} + capacity, position));
  *nursery = {0, static_cast<uint64_t>(capacity)};
  context(thread).state->nursery = nursery;
}

HYB_INLINE void close_nursery(const Thread &thread, int64_t *wanted) {
  void *&nursery = machinery::context(thread).state->nursery;
  *wanted = static_cast<int64_t>(static_cast<machinery::Nursery *>(nursery)->wanted);
  nursery = nullptr;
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
  machinery::HeapMark mark{thread.arena.first, static_cast<uint64_t>(used), 0};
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

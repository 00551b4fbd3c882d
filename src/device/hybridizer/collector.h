// collector.h: reuses the garbage of a sequential loop. The transcoder's world/garbage.h places the calls.
//
// Between two rounds, a thread collects the *young* cells of its own arenas: those that it has allocated since the loop
// began, and has not published. The roots are the values that the loop carries, all older cells, the pinned ones, and
// the remembered words. Any word that points into a cell, or just past it, keeps it. Nothing moves, and a chunk without
// a live cell is spare.
#ifndef HYBRIDIZER_COLLECTOR_H
#define HYBRIDIZER_COLLECTOR_H

#include <hybridizer/memory.h>

#include <string.h>

namespace hyb {
namespace machinery {

// Memory of any type is read as words.
#ifdef __CUDACC__
using AnyWord = uint64_t;
#define HYB_READS_ANYTHING
#else
using AnyWord __attribute__((may_alias)) = uint64_t;
// A remembered word may be on a stack whose frame has ended.
#define HYB_READS_ANYTHING __attribute__((no_sanitize("address")))
#endif

// A hash set of the words outside its arena in which the serial thread has stored pointers. The slots follow.
struct alignas(16) Remembered {
  uint64_t count, capacity;

  HYB_INLINE const AnyWord **slots() {
    return reinterpret_cast<const AnyWord **>(this + 1);
  }

  HYB_INLINE void add(const AnyWord *word) {
    uint64_t slot = reinterpret_cast<uintptr_t>(word) * 0x9E3779B97F4A7C15U >> 24;
    while (slots()[slot &= capacity - 1] != nullptr && slots()[slot] != word) slot++;
    count += slots()[slot] == nullptr;
    slots()[slot] = word;
  }
};

// Gives the set, which may be a new one; null if the heap is full.
HYB_NOINLINE inline Remembered *remember_words(const Launch *launch, Remembered *set, const AnyWord *first,
                                               uint64_t count) {
  for (const AnyWord *word = first; word < first + count; word++) {
    if (set == nullptr || 2 * set->count >= set->capacity) {
      const uint64_t old_capacity = set != nullptr ? set->capacity : 0,
                     capacity = set != nullptr ? 2 * old_capacity : 16;
      auto *larger = static_cast<Remembered *>(take_heap(launch, sizeof(Remembered) + capacity * sizeof word));
      if (larger == nullptr) return nullptr;
      *larger = {0, capacity};
      for (uint64_t slot = 0; slot < capacity; slot++) larger->slots()[slot] = nullptr;
      for (uint64_t slot = 0; slot < old_capacity; slot++)
        if (set->slots()[slot] != nullptr) larger->add(set->slots()[slot]);
      set = larger;
    }
    set->add(word);
  }
  return set;
}

class Marker {
public:
  // The young cells of a chunk.
  struct alignas(16) Span {
    uint8_t *begin, *end;
    uint8_t *live_end;
    Span *next_grey; // itself at the end of the list, and null outside it
  };

  int64_t live_cells = 0;

  // Marks the pinned cells.
  HYB_INLINE Marker(Span *all, uint64_t all_count) : spans(all), count(all_count) {
    sort_spans();
    for (Span *span = spans; span < spans + count; span++) {
      for (uint8_t *end = span->end; end > span->begin; end -= size_of(tag_before(end)))
        if ((tag_before(end) &= ~(marked | grey)) & pinned) mark(*span, end);
    }
  }

  // The last span that begins at or before the address, or else the first.
  HYB_INLINE Span &span_at(const uint8_t *address) const {
    uint64_t low = 0;
    for (uint64_t length = count; length > 1; length -= length / 2)
      if (spans[low + length / 2].begin <= address) low += length / 2;
    return spans[low];
  }

  HYB_INLINE void follow(uint64_t word) {
    const auto *address = reinterpret_cast<const uint8_t *>(word);
    // Neighbours point to each other, so the walk can often start where the last one ended.
    if (last_span == nullptr || address < last_span->begin || address >= last_end) {
      if (address < spans[0].begin || address >= spans[count - 1].end) return;
      Span &span = span_at(address);
      if (address >= span.end) return;
      last_span = &span;
      last_end = span.end;
    }
    while (address < last_end - size_of(tag_before(last_end))) last_end -= size_of(tag_before(last_end));
    mark(*last_span, last_end);
  }

  // Follows the pointers in the cells that have this bit, from the last.
  HYB_INLINE void follow_cells(const uint8_t *begin, uint8_t *end, Tag bit) {
    for (uint64_t size; end > begin; end -= size) {
      const Tag tag = tag_before(end);
      size = size_of(tag);
      if ((tag & bit) == 0) continue;
      if (bit == grey) tag_before(end) = tag & ~grey;
      for (const AnyWord *word = reinterpret_cast<AnyWord *>(end - size); word < &tag_before(end); word++)
        follow(*word);
    }
  }

  HYB_INLINE void follow_marked() {
    while (first_grey != nullptr) {
      Span &span = *first_grey;
      first_grey = span.next_grey != &span ? span.next_grey : nullptr;
      span.next_grey = nullptr;
      follow_cells(span.begin, span.live_end, grey);
    }
  }

private:
  // A grey cell is marked, and its pointers are yet to be followed.
  static constexpr Tag marked = 4, grey = 8;

  static HYB_INLINE uint64_t size_of(Tag tag) {
    return tag & ~Tag{15};
  }

  HYB_INLINE void mark(Span &span, uint8_t *end) {
    Tag &tag = tag_before(end);
    if ((tag & marked) != 0) return;
    tag |= (tag & with_pointers) != 0 ? marked | grey : marked;
    live_cells++;
    if (span.live_end < end) span.live_end = end;
    if ((tag & grey) == 0 || span.next_grey != nullptr) return;
    span.next_grey = first_grey != nullptr ? first_grey : &span;
    first_grey = &span;
  }

  // Shell's sort, which is quick where the order is nearly right.
  HYB_INLINE void sort_spans() {
    for (uint64_t gap = count; gap > 1;) {
      gap = gap / 3 + 1;
      for (uint64_t next = gap, place; next < count; next++) {
        const Span span = spans[next];
        for (place = next; place >= gap && spans[place - gap].begin > span.begin; place -= gap)
          spans[place] = spans[place - gap];
        spans[place] = span;
      }
    }
  }

  Span *const spans;
  const uint64_t count;
  Span *first_grey = nullptr, *last_span = nullptr;
  uint8_t *last_end = nullptr;
};

HYB_INLINE int64_t position_of(HeapMark mark) {
  return static_cast<int64_t>(mark.earlier + mark.used);
}

HYB_INLINE HeapMark later_of(HeapMark first, HeapMark second) {
  return position_of(first) > position_of(second) ? first : second;
}

// An arena, with the cells that only its thread knows from `oldest` on, and the young ones from `start` on.
struct Region {
  Arena arena;
  HeapMark oldest, start;

  // Calls visit(begin, end) for each chunk's cells between two marks.
  template <class Visit> HYB_INLINE void each_span(HeapMark from, HeapMark to, Visit visit) const {
    if (to.chunk == nullptr) return;
    for (Chunk *chunk = from.chunk != nullptr ? from.chunk : arena.first;; chunk = chunk->next) {
      visit(cells_of(chunk) + (chunk == from.chunk ? from.used : 0),
            cells_of(chunk) + (chunk == to.chunk ? to.used : chunk->capacity));
      if (chunk == to.chunk) return;
    }
  }

  // Moves the young chunks without a live cell to the spares. The one in which the loop began stays where it is.
  HYB_INLINE void sweep(const Marker &marker) {
    HeapMark &top = arena.top;
    if (top.chunk == nullptr) return;
    Chunk *const spares = top.chunk->next, *dead = nullptr, **dead_end = &dead;
    top = start;
    for (Chunk *chunk = start.chunk != nullptr ? start.chunk : arena.first, *next; chunk != spares; chunk = next) {
      next = chunk->next;
      const uint64_t used = marker.span_at(cells_of(chunk) + chunk->capacity).live_end - cells_of(chunk);
      if (chunk == start.chunk) {
        top.used = used;
      } else if (used == 0) {
        *dead_end = chunk;
        dead_end = &chunk->next;
      } else {
        if (top.chunk != nullptr) seal(top.chunk, top.used);
        (top.chunk != nullptr ? top.chunk->next : arena.first) = chunk;
        top = {chunk, used, top.chunk != nullptr ? top.earlier + top.chunk->capacity : 0};
      }
    }
    *dead_end = spares;
    (top.chunk != nullptr ? top.chunk->next : arena.first) = dead;
  }
};

// Gives the number of young cells that are alive. It works on copies, so that the caller's Thread can stay in
// registers.
HYB_READS_ANYTHING HYB_NOINLINE inline int64_t collect_young(const Launch *launch, Region *regions, int region_count,
                                                             Remembered *remembered, const AnyWord *roots,
                                                             int root_count) {
  Region *const regions_end = regions + region_count;
  uint64_t count = 0;
  for (Region *region = regions; region < regions_end; region++)
    region->each_span(region->start, region->arena.top, [&](uint8_t *, uint8_t *) { count++; });
  if (count == 0) return 0;
  Arena &lender = regions->arena;
  Chunk *&spares = lender.top.chunk != nullptr ? lender.top.chunk->next : lender.first;
  Chunk *const scratch = next_chunk(launch, spares, 0, count * sizeof(Marker::Span));
  if (scratch == nullptr) return 0;
  spares = scratch;

  auto *const spans = reinterpret_cast<Marker::Span *>(cells_of(scratch)), *span = spans;
  for (Region *region = regions; region < regions_end; region++)
    region->each_span(region->start, region->arena.top, [&](uint8_t *begin, uint8_t *end) {
      *span++ = {begin, end, begin, nullptr};
    });
  Marker marker(spans, count);
  for (int root = 0; root < root_count; root++) marker.follow(roots[root]);
  for (uint64_t slot = 0; remembered != nullptr && slot < remembered->capacity; slot++)
    if (remembered->slots()[slot] != nullptr) marker.follow(*remembered->slots()[slot]);
  for (Region *region = regions; region < regions_end; region++)
    region->each_span(region->oldest, region->start,
                      [&](uint8_t *begin, uint8_t *end) { marker.follow_cells(begin, end, with_pointers); });
  marker.follow_marked();
  for (Region *region = regions; region < regions_end; region++) region->sweep(marker);
  return marker.live_cells;
}

// The state of a loop. The generated code keeps it in seven words.
struct Rounds {
  HeapMark start, spared_start;
  int64_t limit;
};

HYB_INLINE Rounds rounds_in(const int64_t *words) {
  const auto mark = [](const int64_t *own) {
    return HeapMark{reinterpret_cast<Chunk *>(own[0]), static_cast<uint64_t>(own[1]), static_cast<uint64_t>(own[2])};
  };
  return {mark(words), mark(words + 3), words[6]};
}

HYB_INLINE void put_mark(int64_t *words, HeapMark mark) {
  words[0] = reinterpret_cast<int64_t>(mark.chunk);
  words[1] = static_cast<int64_t>(mark.used);
  words[2] = static_cast<int64_t>(mark.earlier);
}

HYB_INLINE int64_t unpublished_bytes(const Thread &thread) {
  const Spared &spared = thread.spared;
  return heap_used(thread) + (spared.is_in_use ? position_of(spared.arena.top) - position_of(spared.published) : 0);
}

HYB_INLINE int64_t allocated_bytes(const Thread &thread) {
  return heap_used(thread) + (thread.spared.is_in_use ? position_of(thread.spared.arena.top) : 0);
}

// A collection takes time in proportion to what is in use, so the thread first allocates `factor` times as much again.
// Marking a cell takes as long as allocating several, but the threads of a GPU's loop have no memory to spare for that.
HYB_INLINE void put_limit(int64_t *words, const Thread &thread, int64_t factor, int64_t live_cells) {
  const bool is_frugal = is_gpu && !is_serial(thread);
  const int64_t least = is_frugal ? 1 << 12 : is_gpu ? 1 << 18 : 1 << 16, most = heap_size(thread) / 16;
  const int64_t slots = thread.remembered != nullptr ? static_cast<int64_t>(thread.remembered->capacity) : 0;
  const int64_t work =
      unpublished_bytes(thread) + slots * int64_t{sizeof(AnyWord)} + (is_frugal ? 0 : 128 * live_cells);
  const int64_t allowance = least + factor * work;
  words[6] = allocated_bytes(thread) + (allowance < most ? allowance : most);
}

// Whether the address is in the chunks from the first up to the last. It gives up on a long list.
HYB_NOINLINE inline bool lies_before(const Chunk *last, Chunk *chunk, uint64_t used, const uint8_t *address) {
  constexpr int most_chunks = 256;
  for (int step = 0; step < most_chunks && chunk != last; step++, chunk = chunk->next, used = 0)
    if (address >= cells_of(chunk) + used && address < cells_of(chunk) + chunk->capacity) return true;
  return false;
}

HYB_INLINE bool lies_in_top(HeapMark top, HeapMark from, const uint8_t *address) {
  return top.chunk != nullptr && address >= cells_of(top.chunk) + (from.chunk == top.chunk ? from.used : 0) &&
         address < cells_of(top.chunk) + top.used;
}

// On the thread's stack, or in a cell that it has not published. False may also mean that it cannot tell.
HYB_INLINE bool is_private(const Thread &thread, const uint8_t *address) {
  const Arena &own = thread.arena, &spared = thread.spared.arena;
  const HeapMark from = thread.spared.published;
  return is_on_stack(thread, address) || lies_in_top(spared.top, from, address) || lies_in_top(own.top, {}, address) ||
         lies_before(spared.top.chunk, from.chunk != nullptr ? from.chunk : spared.first, from.used, address) ||
         (own.top.chunk != nullptr && lies_before(own.top.chunk, own.first, 0, address));
}

} // namespace machinery

HYB_INLINE void begin_rounds(const Thread &thread, int64_t *words) {
  machinery::put_mark(words, thread.arena.top);
  machinery::put_mark(words + 3, thread.spared.arena.top);
  machinery::put_limit(words, thread, 1, 0);
}

// For a loop that keeps nothing from one round to the next.
HYB_INLINE void release_round(Thread &thread, const int64_t *words) {
  const machinery::Rounds rounds = machinery::rounds_in(words);
  heap_release(thread, rounds.start);
  if (thread.spared.is_in_use)
    thread.spared.arena.top = machinery::later_of(thread.spared.published, rounds.spared_start);
}

HYB_INLINE bool collection_is_due(const Thread &thread, const int64_t *words) {
  return machinery::allocated_bytes(thread) > machinery::rounds_in(words).limit;
}

template <class... Roots> HYB_INLINE void collect(Thread &thread, int64_t *words, const Roots &...roots) {
  using namespace machinery;
  uint64_t copies[(1 + ... + ((sizeof(Roots) + 7) / 8))] = {}, *copy = copies;
  ((memcpy(copy, &roots, sizeof(Roots)), copy += (sizeof(Roots) + 7) / 8), ...);
  const Rounds rounds = rounds_in(words);
  Spared &spared = thread.spared;
  Region regions[] = {{thread.arena, {}, rounds.start},
                      {spared.arena, spared.published, later_of(spared.published, rounds.spared_start)}};
  const int64_t before = unpublished_bytes(thread);
  const int64_t live_cells = collect_young(thread.launch, regions, spared.is_in_use ? 2 : 1, thread.remembered, copies,
                                           static_cast<int>(copy - copies));
  thread.arena = regions[0].arena;
  if (spared.is_in_use) spared.arena = regions[1].arena;
  // A loop that only builds something up is seldom interrupted.
  put_limit(words, thread, unpublished_bytes(thread) > before - before / 8 ? 3 : 1, live_cells);
}

// After an iteration's store of what may be a pointer into the spared arena. If others may see it, they may come to
// any of its cells.
HYB_INLINE void publish_spared(Thread &thread, const void *address) {
  machinery::Spared &spared = thread.spared;
  if (machinery::position_of(spared.published) != machinery::position_of(spared.arena.top) &&
      !machinery::is_private(thread, static_cast<const uint8_t *>(address)))
    spared.published = spared.arena.top;
}

// After a store that may leave a pointer to the serial thread's arena in the host's memory, or in a worker's.
template <class T> HYB_INLINE void remember(Thread &thread, const T *address, int32_t position) {
  using namespace machinery;
  // A kernel that allocates nothing has no heap, but may share this code with one that does.
  if (!is_serial(thread) || (thread.arena.first == nullptr && thread.spared.arena.first == nullptr)) return;
#ifdef __CUDACC__
  if (!__isGlobal(machinery::for_space_test(address))) return;
#endif
  const auto *first = reinterpret_cast<const AnyWord *>(reinterpret_cast<uintptr_t>(address) & ~uintptr_t{7});
  Remembered *set = remember_words(thread.launch, thread.remembered, first, sizeof(T) / 8);
  if (set == nullptr) fault(thread, HYB_FAULT_HEAP, position, sizeof(T));
  thread.remembered = set;
}

} // namespace hyb

#endif

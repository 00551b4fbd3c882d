// loops.h: loops whose indices are dealt out to the threads of a launch, with no join.
#ifndef HYBRIDIZER_LOOPS_H
#define HYBRIDIZER_LOOPS_H

#include <hybridizer/stopping.h>
#include <type_traits>

namespace hyb {

// The indices from `from` up to `to`. All but `is_empty` need some.
struct Axis {
  int32_t from, to;

  HYB_INLINE bool is_empty() const {
    return from >= to;
  }
  HYB_INLINE uint32_t count() const {
    return uint32_t(to) - uint32_t(from);
  }
  HYB_INLINE int32_t at(uint32_t place) const {
    return int32_t(uint32_t(from) + place);
  }
  // The last index stands for the places past it.
  HYB_INLINE int32_t nearest(uint32_t place) const {
    return at(place < count() ? place : count() - 1);
  }
  HYB_INLINE Axis from_place(uint32_t place) const {
    return {at(place), to};
  }
};

// Of a nest of loops, the outermost first.
template <int Count> struct Axes {
  Axis items[Count];

  HYB_INLINE explicit Axes(const Axis (&axes)[Count]) {
    for (int axis = 0; axis < Count; axis++) items[axis] = axes[axis];
  }

  HYB_INLINE bool is_empty() const {
    bool has_empty_axis = false;
    for (const Axis &axis : items) has_empty_axis |= axis.is_empty();
    return has_empty_axis;
  }
};

namespace machinery {

// The outermost axis of three is the layer.
template <int Count> HYB_INLINE Axis layers_of(const Axes<Count> &axes) {
  return Count == 3 ? axes.items[0] : Axis{0, 1};
}

template <int Count> HYB_INLINE Axis rows_of(const Axes<Count> &axes) {
  return axes.items[Count - 2];
}

template <int Count> HYB_INLINE Axis columns_of(const Axes<Count> &axes) {
  return axes.items[Count - 1];
}

// Only a loop with three axes has a parameter for the layer.
template <int Count, class Function, class... Arguments>
HYB_INLINE auto call_in_layer(int32_t layer, const Function &function, Arguments &&...arguments) {
  if constexpr (Count == 3)
    return function(arguments..., layer);
  else
    return function(arguments...);
}

// One of `count` threads that share a loop, or one axis of it.
template <class Count> struct ShareOf { Count rank, count; };

// Any grid fits the first. Where the runtime sees to the shape, the second saves each thread dozens of instructions.
using Share = ShareOf<uint64_t>;
using NarrowShare = ShareOf<uint32_t>;

HYB_INLINE Share share_of(int32_t rank, int32_t count) {
  return {static_cast<uint32_t>(rank), static_cast<uint32_t>(count)};
}

HYB_INLINE Share nest(Share outer, Share inner) {
  return {outer.rank * inner.count + inner.rank, outer.count * inner.count};
}

// Count is the narrowest type that holds the product of the sizes; those of y and z alone always fit 32 bits.
template <class Count> HYB_INLINE Share flatten(Dim3 index, Dim3 size) {
  const uint32_t rows = static_cast<uint32_t>(size.z) * static_cast<uint32_t>(size.y);
  const uint32_t row = static_cast<uint32_t>(index.z) * static_cast<uint32_t>(size.y) + static_cast<uint32_t>(index.y);
  const Count width = static_cast<uint32_t>(size.x);
  return {static_cast<Count>(row * width + static_cast<uint32_t>(index.x)), static_cast<Count>(rows * width)};
}

// A body that brings its own loop: see cuda/wide.h.
template <class Body> constexpr bool is_wide = false;

// It counts the indices that are left, since an index plus the stride could overflow. `Lanes` threads have the
// same share.
template <class Index, uint32_t Lanes = 1, class Share, class Body>
HYB_INLINE void strided_for(Thread &thread, Share share, Index from, Index to, Body &body) {
  using Count = std::make_unsigned_t<Index>;
  if (from >= to) return;
  const Count count = static_cast<Count>(to) - static_cast<Count>(from);
  if (share.rank >= count) return;

  const bool fits = sizeof share.count <= sizeof count || share.count < count;
  const Count stride = fits ? static_cast<Count>(share.count) : count;
#ifdef __CUDACC__
#pragma unroll 1 // most threads have one round, and must not pay for counting them
#endif
  for (Count left = count - static_cast<Count>(share.rank);; left -= stride) {
    body(thread, static_cast<Index>(static_cast<Count>(to) - left));
    if (left <= stride) return;
#ifdef __CUDACC__
    check_stop<Lanes>(thread, HYB_STOP_BETWEEN_ITERATIONS);
#endif
  }
}

// Threads cover the rectangle tile by tile. A single row of them is first folded, so that a narrow rectangle keeps most
// of them at work.
template <class Share, class Body>
HYB_INLINE void strided_for_2d(Thread &thread, Share rows, Share columns, int32_t from_j, int32_t to_j, int32_t from_i,
                               int32_t to_i, Body &body) {
  if (from_i >= to_i) return;
  const uint32_t width = static_cast<uint32_t>(to_i) - static_cast<uint32_t>(from_i);
  if (rows.count == 1 && columns.count / 2 >= width) {
    rows = {columns.rank / width, columns.count / width};
    columns = {columns.rank % width, width};
    if (rows.rank == rows.count) return;
  }
  auto row = [&](Thread &worker, int32_t j) {
    auto cell = [&](Thread &same, int32_t i) { body(same, i, j); };
    strided_for(worker, columns, from_i, to_i, cell);
  };
  strided_for(thread, rows, from_j, to_j, row);
}

template <class Index, class Share, class Body>
HYB_INLINE void shared_for(Thread &thread, Share share, Index from, Index to, Body &body) {
  if constexpr (!is_wide<Body>)
    strided_for(thread, share, from, to, body);
  else if (from < to)
    body.run(thread, share, from, to);
}

template <class Share, class Body>
HYB_INLINE void shared_for_2d(Thread &thread, Share rows, Share columns, int32_t from_j, int32_t to_j, int32_t from_i,
                              int32_t to_i, Body &body) {
  if constexpr (!is_wide<Body>)
    strided_for_2d(thread, rows, columns, from_j, to_j, from_i, to_i, body);
  else if (from_j < to_j && from_i < to_i)
    body.run(thread, rows, columns, from_j, to_j, from_i, to_i);
}

} // namespace machinery

// Where `count` indices are cut into ranges whose lengths differ by one at most.
HYB_INLINE uint64_t range_start(uint64_t count, uint32_t ranges, uint32_t range) {
  const uint64_t longer = count % ranges;
  return range * (count / ranges) + (range < longer ? range : longer);
}

HYB_INLINE int64_t grid_threads(const Thread &thread) {
  const Dim3 blocks = grid_size(thread), threads = block_size(thread);
  return int64_t{blocks.x} * blocks.y * blocks.z * threads.x * threads.y * threads.z;
}

template <class From, class To, class Body> HYB_INLINE void grid_for(Thread &thread, From from, To to, Body body) {
  using namespace machinery;
  const Share share = nest(flatten<uint64_t>(block_index(thread), grid_size(thread)),
                           flatten<uint32_t>(thread_index(thread), block_size(thread)));
  shared_for<std::common_type_t<From, To>>(thread, share, from, to, body);
}

template <class Body>
HYB_INLINE void grid_for_2d(Thread &thread, int32_t from_j, int32_t to_j, int32_t from_i, int32_t to_i, Body body) {
  using namespace machinery;
  const Dim3 block = block_index(thread), blocks = grid_size(thread);
  const Dim3 index = thread_index(thread), size = block_size(thread);
  const Share layers = nest(share_of(block.z, blocks.z), share_of(index.z, size.z));
  const Share rows = nest(layers, nest(share_of(block.y, blocks.y), share_of(index.y, size.y)));
  const Share columns = nest(share_of(block.x, blocks.x), share_of(index.x, size.x));
  shared_for_2d(thread, rows, columns, from_j, to_j, from_i, to_i, body);
}

} // namespace hyb

#endif

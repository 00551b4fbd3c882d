// cuda/wide.h: parallel loops in which a thread takes several indices at once. The body gets a stand-in for each view,
// ahead of its index: see streams.h and totals.h.
#ifndef HYBRIDIZER_CUDA_WIDE_H
#define HYBRIDIZER_CUDA_WIDE_H

#include <hybridizer/cuda/streams.h>
#include <hybridizer/cuda/totals.h>
#include <hybridizer/loops.h>

namespace hyb {
namespace machinery {

// What a view has fetched for `Depth` runs of `Width` indices.
template <int Width, int Depth, class View> struct Fetched {
  View &view;
  typename View::template Run<Width> runs[Depth];
};

// All loads come first, so that they are under way together.
template <int Width, int Depth, class Body, class... Views>
HYB_INLINE void take_runs(Thread &thread, uint32_t first, uint32_t stride, Body &body,
                          Fetched<Width, Depth, Views>... all) {
#pragma unroll
  for (int run = 0; run < Depth; run++) (all.view.fetch(all.runs[run], int32_t(first + run * stride)), ...);
#pragma unroll
  for (int run = 0; run < Depth; run++) {
#pragma unroll
    for (int item = 0; item < Width; item++)
      body(thread, all.view.in(all.runs[run], item)..., int32_t(first + run * stride + item));
    (all.view.put(all.runs[run], int32_t(first + run * stride)), ...);
  }
}

// Runs start at multiples of Width, where the elements of an array are aligned. The rest go one by one.
template <int Width, int Depth, class Body, class... Views>
HYB_INLINE void wide_for(Thread &thread, NarrowShare share, int32_t from, int32_t to, Body &body, Views &...views) {
  const uint32_t count = uint32_t(to) - uint32_t(from), head = (0U - uint32_t(from)) % Width;
  const uint32_t start = uint32_t(from) + head;
  const bool is_wide = head < count && (views.template allows<Width>(int32_t(start)) && ...);
  const uint32_t runs = is_wide ? (count - head) / Width : 0;
  if (share.rank < runs) {
    const uint32_t stride = share.count;
#pragma unroll 1
    for (uint32_t left = runs - share.rank, taken = 0;; left -= taken * stride) {
      const uint32_t first = start + (runs - left) * Width;
      taken = Depth > 1 && left > uint64_t{Depth - 1} * stride ? Depth : 1;
      if (Depth > 1 && taken == Depth)
        take_runs<Width, Depth, Body, Views...>(thread, first, stride * Width, body, {views}...);
      else
        take_runs<Width, 1, Body, Views...>(thread, first, 0, body, {views}...);
      if (left <= uint64_t{taken} * stride) break;
      check_stop(thread, HYB_STOP_BETWEEN_ITERATIONS);
    }
  }
  auto single = [&](Thread &worker, uint32_t rank) {
    const int32_t index = int32_t(uint32_t(from) + rank + (rank < head ? 0 : runs * Width));
    body(worker, views.at(index)..., index);
  };
  if (Width > 1 || !is_wide) strided_for<uint32_t>(thread, share, 0, count - runs * Width, single);
}

// A thread takes Depth neighbouring rows, which in a stencil share most of their loads.
template <int Depth, class Body, class... Views>
HYB_INLINE void wide_for_2d(Thread &thread, NarrowShare rows, NarrowShare columns, int32_t from_j, int32_t to_j,
                            int32_t from_i, int32_t to_i, Body &body, Views &...views) {
  const uint32_t height = uint32_t(to_j) - uint32_t(from_j), bands = (height - 1) / Depth + 1;
  auto band = [&](Thread &worker, int32_t i, int32_t number) {
    const uint32_t row = (uint32_t(number) - uint32_t(from_j)) * Depth, j = uint32_t(from_j) + row;
    if (height - row >= Depth) {
#pragma unroll
      for (int step = 0; step < Depth; step++) body(worker, views.at(0)..., i, int32_t(j) + step);
    } else {
#pragma unroll 1
      for (int32_t last = int32_t(j); last < to_j; last++) body(worker, views.at(0)..., i, last);
    }
  };
  strided_for_2d(thread, rows, columns, from_j, int32_t(uint32_t(from_j) + bands), from_i, to_i, band);
}

// `work` calls its argument with the body and the views.
template <int Width, int Depth, class Work> struct Wide {
  Work work;

  // Every thread of a block must come here, since views may end with a barrier.
  HYB_INLINE void run(Thread &thread, NarrowShare share, int32_t from, int32_t to) const {
    work([&](auto body, auto... views) {
      constexpr bool any_has_bins = (has_bins<decltype(views)> || ...);
      auto loop = [&](Thread &worker) {
        // The first copy of the loop need not ask again at each bin.
        if ((is_gathered(views) && ...))
          wide_for<Width, Depth>(worker, share, from, to, body, views...);
        else if constexpr (any_has_bins)
          wide_for<Width, 1>(worker, share, from, to, body, views...);
      };
      with_views(thread, loop, views...);
    });
  }

  HYB_INLINE void run(Thread &thread, NarrowShare rows, NarrowShare columns, int32_t from_j, int32_t to_j,
                      int32_t from_i, int32_t to_i) const {
    work([&](auto body, auto... views) {
      constexpr bool any_has_bins = (has_bins<decltype(views)> || ...);
      auto loop = [&](Thread &worker) {
        if ((is_gathered(views) && ...))
          wide_for_2d<Depth>(worker, rows, columns, from_j, to_j, from_i, to_i, body, views...);
        else if constexpr (any_has_bins)
          wide_for_2d<1>(worker, rows, columns, from_j, to_j, from_i, to_i, body, views...);
      };
      with_views(thread, loop, views...);
    });
  }
};

template <int Width, int Depth, class Work> constexpr bool is_wide<Wide<Width, Depth, Work>> = true;

} // namespace machinery

template <int Width, int Depth, class Body, class... Views> HYB_INLINE auto wide(Body body, Views... views) {
  auto work = [=](auto use) { use(body, views...); };
  return machinery::Wide<Width, Depth, decltype(work)>{work};
}

} // namespace hyb

#endif

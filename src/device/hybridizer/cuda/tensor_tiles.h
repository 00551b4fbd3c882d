// cuda/tensor_tiles.h: a product of Half operands with float sums, on tensor cores. They add in an order of their own,
// so this is only for FAST_MATH. A tile has 128 by 128 results, of which each of the block's 8 warps keeps 64 by 32.
#ifndef HYBRIDIZER_CUDA_TENSOR_TILES_H
#define HYBRIDIZER_CUDA_TENSOR_TILES_H

#include <hybridizer/cuda/tiles.h>
#include <hybridizer/half.h>

namespace hyb {
namespace machinery {

constexpr uint32_t tensor_side = 128, tensor_steps = 32;

// A word holds the values of two steps. The padding spreads eight places over the banks.
struct alignas(16) TensorPanel {
  uint32_t words[tensor_side][tensor_steps / 2 + 4];
};

// A thread loads 16 values of the operand. Neighbouring threads load neighbours, whichever way those lie.
template <bool RunsAlongSteps, class Load> struct TensorOperand {
  static constexpr uint32_t words = tensor_side * tensor_steps / 2 / nest_threads, row_words = tensor_steps / 2;

  Load load;
  uint16_t fetched[words][2];

  static HYB_INLINE uint32_t place_of(uint32_t item) {
    return RunsAlongSteps ? threadIdx.x / row_words + item * (nest_threads / row_words) : threadIdx.x % tensor_side;
  }

  static HYB_INLINE uint32_t word_of(uint32_t item) {
    return RunsAlongSteps ? threadIdx.x % row_words : threadIdx.x / tensor_side * words + item;
  }

  // Past the last step, the values are 0.
  template <int AxisCount, bool IsWhole> HYB_INLINE void fetch(Thread &thread, Axis steps, Axis places, int32_t layer) {
#pragma unroll
    for (uint32_t item = 0; item < 2 * words; item++) {
      const uint32_t step = word_of(item / 2) * 2 + item % 2;
      uint16_t &value = fetched[item / 2][item % 2] = 0;
      if (IsWhole || step < steps.count())
        call_in_layer<AxisCount>(layer, load, thread, &value, steps.from + int32_t(step),
                                 places.nearest(place_of(item / 2)));
    }
  }

  HYB_INLINE void share(TensorPanel &panel) const {
#pragma unroll
    for (uint32_t item = 0; item < words; item++)
      panel.words[place_of(item)][word_of(item)] = fetched[item][0] | uint32_t{fetched[item][1]} << 16;
  }
};

// Four matrices of 8 by 8. Each lane names one of their rows.
HYB_INLINE void load_matrices(uint32_t (&matrices)[4], const uint32_t *row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(matrices[0]), "=r"(matrices[1]), "=r"(matrices[2]), "=r"(matrices[3])
               : "r"(uint32_t(__cvta_generic_to_shared(row)))
               : "memory");
}

// 16 rows by 8 columns by 16 steps.
HYB_INLINE void multiply_matrices(float (*sums)[1], const uint32_t (&left)[4], const uint32_t *right) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
      "{%10, %11, %12, %13};"
      : "=f"(sums[0][0]), "=f"(sums[1][0]), "=f"(sums[2][0]), "=f"(sums[3][0])
      : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]), "f"(sums[0][0]),
        "f"(sums[1][0]), "f"(sums[2][0]), "f"(sums[3][0]));
}

template <class Start, class Left, class Right> struct TensorSums {
  // A warp's part is 4 by 4 fragments of 16 rows and 8 columns, and a lane has 4 results of each.
  static constexpr uint32_t side = tensor_side, fragments = 4, own_count = fragments * fragments * 4;
  using Sums = float[own_count][1];

  struct Shared {
    TensorPanel left, right;
  };
  static_assert(sizeof(Shared) <= HYB_BINS_BYTES);

  Start start;
  Left left;
  Right right;
  Axis steps;

  static HYB_INLINE uint32_t first_row() {
    return threadIdx.x / 32 / 4 * (fragments * 16);
  }

  static HYB_INLINE uint32_t first_column() {
    return threadIdx.x / 32 % 4 * (fragments * 8);
  }

  template <class Visit> static HYB_INLINE void for_own(Axis rows, Axis columns, Visit visit) {
    const uint32_t lane = threadIdx.x % 32;
#pragma unroll
    for (uint32_t own = 0; own < own_count; own++) {
      const uint32_t fragment = own / 4;
      const uint32_t row = first_row() + fragment / fragments * 16 + own % 4 / 2 * 8 + lane / 4;
      const uint32_t column = first_column() + fragment % fragments * 8 + lane % 4 * 2 + own % 2;
      visit(own, columns.at(column), rows.at(row), row < rows.count() && column < columns.count());
    }
  }

  static HYB_INLINE void multiply(const Shared &shared, Sums &sums) {
    const uint32_t lane = threadIdx.x % 32;
#pragma unroll
    for (uint32_t word = 0; word < tensor_steps / 2; word += 8) {
      uint32_t rights[fragments / 2][4];
#pragma unroll
      for (uint32_t pair = 0; pair < fragments / 2; pair++)
        load_matrices(
            rights[pair],
            &shared.right.words[first_column() + pair * 16 + lane / 16 * 8 + lane % 8][word + lane / 8 % 2 * 4]);
#pragma unroll
      for (uint32_t down = 0; down < fragments; down++) {
        uint32_t lefts[4];
        load_matrices(lefts, &shared.left.words[first_row() + down * 16 + lane % 16][word + lane / 16 * 4]);
#pragma unroll
        for (uint32_t across = 0; across < fragments; across++)
          multiply_matrices(&sums[(down * fragments + across) * 4], lefts, &rights[across / 2][across % 2 * 2]);
      }
    }
  }

  template <int AxisCount>
  HYB_INLINE void add_up(Thread &thread, Sums &sums, Axis rows, Axis columns, int32_t layer) const {
    Shared &shared = *static_cast<Shared *>(bins_memory());
    Left next_left = left;
    Right next_right = right;
    auto fetch = [&](Axis from, auto is_whole) {
      next_left.template fetch<AxisCount, is_whole.value>(thread, from, rows, layer);
      next_right.template fetch<AxisCount, is_whole.value>(thread, from, columns, layer);
    };
    // The odd steps come first, so that the loop has only whole panels to fetch.
    const uint32_t odd = (steps.count() - 1) % tensor_steps + 1;
    fetch({steps.from, steps.at(odd)}, std::false_type{});
#pragma unroll 1
    for (Axis rest = steps.from_place(odd);; rest = rest.from_place(tensor_steps)) {
      sync_or_stop(thread);
      next_left.share(shared.left);
      next_right.share(shared.right);
      __syncthreads();
      if (!rest.is_empty()) fetch(rest, std::true_type{});
      multiply(shared, sums);
      if (rest.is_empty()) return;
    }
  }
};

} // namespace machinery

template <class Start, bool LeftRuns, class Left, bool RightRuns, class Right, class Step>
HYB_INLINE auto tensor_sums(Start start, machinery::TileOperand<uint16_t, 1, LeftRuns, Left> left,
                            machinery::TileOperand<uint16_t, 1, RightRuns, Right> right, [[maybe_unused]] Step step,
                            int32_t first, int32_t limit) {
#if __CUDA_ARCH__ >= 800
  using namespace machinery;
  return TensorSums<Start, TensorOperand<LeftRuns, Left>, TensorOperand<RightRuns, Right>>{
      start, {left.load}, {right.load}, {first, limit}};
#else
  return tile_sums<float, 1>(start, left, right, step, first, limit);
#endif
}

} // namespace hyb

#endif

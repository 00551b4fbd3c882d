// cub.h: the primitives for which CUB gives the very bits that the C# kernels of HybPrimitives give. It is host code,
// compiled apart from the kernels, for the instances that emit/cub.c lists.
#ifndef HYBRIDIZER_CUDA_CUB_H
#define HYBRIDIZER_CUDA_CUB_H

#include <hybridizer/cub_call.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <limits>
#include <type_traits>

#ifdef _WIN32
#define HYB_CUB_EXPORT __declspec(dllexport)
#else
#define HYB_CUB_EXPORT __attribute__((visibility("default")))
#endif

#define HYB_CUB_ROUTINE(symbol, ...)                                                                                   \
  extern "C" HYB_CUB_EXPORT HybCubOutcome symbol(HybCubCall *call) {                                                   \
    return call->count > hyb::most_cub_count ? HYB_CUB_DECLINED : hyb::__VA_ARGS__(hyb::CubWork(*call));               \
  }

namespace hyb {

// CUDA 12's scan counts in an int, and goes past the last element by up to a tile.
constexpr int64_t most_cub_count = 2'000'000'000;

// One call of a routine. Its steps only measure the scratch memory until there is some, and stop at the first failure.
class CubWork {
public:
  HybCubCall &call;
  const int count;
  // NVCC_FLAGS may give the null stream another meaning than the runtime's.
  const cudaStream_t stream;

  explicit CubWork(HybCubCall &given)
      : call(given), count(int(call.count)), stream(call.stream ? cudaStream_t(call.stream) : cudaStreamLegacy) {}

  bool is_running() const {
    return call.scratch && error == cudaSuccess;
  }

  template <class T> T *reserve(size_t length) {
    T *start = static_cast<T *>(unreserved());
    reserved += (length * sizeof(T) + alignment - 1) / alignment * alignment;
    return start;
  }

  // An algorithm takes its temporary storage and the size of that, as all of CUB's do.
  template <class Algorithm> void run(Algorithm algorithm) {
    size_t size = call.scratch ? call.scratch_size - reserved : 0;
    if (error == cudaSuccess) error = algorithm(unreserved(), size);
    if (reserved + size > call.scratch_size) call.scratch_size = reserved + size;
  }

  template <class T> void copy(T *to, const T *from, size_t length) {
    if (is_running() && to != from) error = cudaMemcpyAsync(to, from, length * sizeof(T), cudaMemcpyDefault, stream);
  }

  template <class T> void fetch(T *to, const T *from) {
    copy(to, from, 1);
    if (is_running()) error = cudaStreamSynchronize(stream);
  }

  HybCubOutcome finish() {
    if (error == cudaSuccess) return HYB_CUB_ACCEPTED;
    call.failure = cudaGetErrorString(error);
    cudaGetLastError(); // or CUB would report it again in the next call
    return HYB_CUB_FAILED;
  }

private:
  static constexpr size_t alignment = 256;
  size_t reserved = 0;
  cudaError_t error = cudaSuccess;

  void *unreserved() const {
    return call.scratch ? static_cast<char *>(call.scratch) + reserved : nullptr;
  }
};

// Sums are unsigned, so that they wrap.
template <class T> HybCubOutcome cub_sum(CubWork work) {
  using Bits = std::make_unsigned_t<T>;
  const Bits *values = static_cast<Bits *>(work.call.first);
  Bits *total = work.reserve<Bits>(1);
  work.run([&](void *storage, size_t &size) {
    return cub::DeviceReduce::Sum(storage, size, values, total, work.count, work.stream);
  });
  work.fetch(static_cast<Bits *>(work.call.total), total);
  return work.finish();
}

template <bool is_inclusive, class T> HybCubOutcome cub_scan(CubWork work) {
  using Bits = std::make_unsigned_t<T>;
  Bits *values = static_cast<Bits *>(work.call.first), *results = static_cast<Bits *>(work.call.second);
  work.run([&](void *storage, size_t &size) {
    if constexpr (is_inclusive)
      return cub::DeviceScan::InclusiveSum(storage, size, values, results, work.count, work.stream);
    else
      return cub::DeviceScan::ExclusiveSum(storage, size, values, results, work.count, work.stream);
  });
  return work.finish();
}

// Math.Min or Math.Max, but for which of several NaNs wins. It works on bits, which no flag of nvcc flushes to zero.
template <bool is_maximum, class T> struct Extreme {
  static constexpr bool is_float = std::is_floating_point_v<T>;
  using Bits = std::conditional_t<is_float, std::conditional_t<sizeof(T) == 4, int32_t, int64_t>, T>;
  static constexpr Bits highest = std::numeric_limits<Bits>::max(), lowest = std::numeric_limits<Bits>::min();
  static constexpr Bits infinity = Bits(sizeof(T) == 4 ? 0x7F800000 : 0x7FF0000000000000);
  static constexpr Bits identity =
      is_float ? Bits(is_maximum ? lowest | infinity : infinity) : (is_maximum ? lowest : highest);

  __host__ __device__ static bool is_nan(Bits bits) {
    return is_float && (bits & highest) > infinity;
  }

  __host__ __device__ static Bits rank(Bits bits) {
    if constexpr (is_float)
      return is_nan(bits) ? (is_maximum ? highest : lowest) : (bits < 0 ? bits ^ highest : bits);
    else
      return bits;
  }

  __device__ Bits operator()(Bits left, Bits right) const {
    return (rank(left) < rank(right)) == is_maximum ? right : left;
  }
};

// False if the extreme is a NaN.
template <bool is_maximum, class T> bool find_extreme(CubWork &work, void *result) {
  using Choice = Extreme<is_maximum, T>;
  using Bits = typename Choice::Bits;
  const Bits *values = static_cast<Bits *>(work.call.first);
  Bits *extreme = work.reserve<Bits>(1), found = 0;
  work.run([&](void *storage, size_t &size) {
    return cub::DeviceReduce::Reduce(storage, size, values, extreme, work.count, Choice(), Bits(Choice::identity),
                                     work.stream);
  });
  work.fetch(&found, extreme);
  if (result) *static_cast<Bits *>(result) = found;
  return !Choice::is_nan(found);
}

template <bool is_maximum, class T> HybCubOutcome cub_extreme(CubWork work) {
  return find_extreme<is_maximum, T>(work, work.call.total) ? work.finish() : HYB_CUB_DECLINED;
}

// A value's rank and its index, in an order in which the first extreme comes first.
template <bool is_maximum, class T> struct Candidates {
  using Choice = Extreme<is_maximum, T>;
  using Bits = typename Choice::Bits;

  struct Candidate {
    Bits rank;
    int index;
  };

  const Bits *values;

  __host__ __device__ Candidate operator()(int index) const {
    return {Choice::rank(values[index]), index};
  }

  __device__ Candidate operator()(Candidate left, Candidate right) const {
    const bool right_wins = left.rank == right.rank ? right.index < left.index : (left.rank < right.rank) == is_maximum;
    return right_wins ? right : left;
  }
};

template <bool is_maximum, class T> HybCubOutcome cub_index_of_extreme(CubWork work) {
  using Search = Candidates<is_maximum, T>;
  const Search search{static_cast<typename Search::Bits *>(work.call.first)};
  const typename Search::Candidate none{is_maximum ? Search::Choice::lowest : Search::Choice::highest, work.count};
  const auto candidates = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), search);
  auto *first = work.reserve<typename Search::Candidate>(1);
  work.run([&](void *storage, size_t &size) {
    return cub::DeviceReduce::Reduce(storage, size, candidates, first, work.count, search, none, work.stream);
  });
  if (work.is_running()) work.fetch(static_cast<int *>(work.call.total), &first->index);
  return work.finish();
}

// CUB's sort is stable and takes the two zeros for equal, as ours does, but it orders NaNs by their bits.
// An item is any type of the right size, whose alignment memory that the user supplied may lack.
template <class Key, class Item = void> HybCubOutcome cub_sort(CubWork work) {
  if constexpr (std::is_floating_point_v<Key>) {
    if (!find_extreme<true, Key>(work, nullptr)) return HYB_CUB_DECLINED;
  }
  Key *own_keys = static_cast<Key *>(work.call.first);
  cub::DoubleBuffer<Key> keys(own_keys, work.reserve<Key>(work.count));
  if constexpr (std::is_void_v<Item>) {
    work.run([&](void *storage, size_t &size) {
      return cub::DeviceRadixSort::SortKeys(storage, size, keys, work.count, 0, 8 * sizeof(Key), work.stream);
    });
  } else {
    Item *own_items = static_cast<Item *>(work.call.second);
    if (reinterpret_cast<uintptr_t>(own_items) % alignof(Item) != 0) return HYB_CUB_DECLINED;
    cub::DoubleBuffer<Item> items(own_items, work.reserve<Item>(work.count));
    work.run([&](void *storage, size_t &size) {
      return cub::DeviceRadixSort::SortPairs(storage, size, keys, items, work.count, 0, 8 * sizeof(Key), work.stream);
    });
    work.copy(own_items, items.Current(), work.count);
  }
  work.copy(own_keys, keys.Current(), work.count);
  return work.finish();
}

} // namespace hyb

#endif

// kernels.cpp: kernels in the style of generated code, for every mode and service. Built for OMP and for CUDA.
#include "kernels.h"
#include "kernel_macros.h"

#include <hybridizer/constructors.h>
#include <hybridizer/thread.h>

#define TEST_KERNEL_NEEDS(name, mode, needs) constexpr int32_t needs_##name = (needs);
TEST_KERNELS(TEST_KERNEL_NEEDS)
#define KERNEL(name, mode) HYB_KERNEL(test_##name, mode, needs_##name, TestArguments)

using hyb::Thread;

template <class T> static HYB_INLINE T &at(Thread &thread, HybArray array, int32_t index) {
  if (static_cast<uint32_t>(index) >= static_cast<uint32_t>(array.length))
    hyb::fault(thread, HYB_FAULT_INDEX, AT_INDEX, index, array.length);
  return static_cast<T *>(array.data)[index];
}

static HYB_INLINE void tally(Thread &thread, HybArray array, int64_t index) {
  int32_t *counter =
      &at<int32_t>(thread, array, index == static_cast<int32_t>(index) ? static_cast<int32_t>(index) : -1);
#ifdef __CUDACC__
  atomicAdd(counter, 1);
#else
  __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
#endif
}

static HYB_INLINE void add_arrays(Thread &thread, HybArray a, HybArray b, int32_t count) {
  hyb::parallel_for(thread, 0, count,
                    [=](Thread &worker, int32_t i) { at<double>(worker, a, i) += at<double>(worker, b, i); });
}

KERNEL(add, Flat) {
  add_arrays(thread, arguments.first, arguments.second, arguments.count);
}

HYB_BOUNDED_KERNEL(test_bounded_add, Flat, needs_bounded_add, TestArguments, 64, 2) {
  add_arrays(thread, arguments.first, arguments.second, arguments.count);
}

// The count kernels add 1 to first[i - from] for each index i. In two dimensions, j runs from `choice` to `count`.

static HYB_INLINE auto count_index(const TestArguments &arguments) {
  return [=](Thread &worker, int64_t i) { tally(worker, arguments.first, i - arguments.from); };
}

static HYB_INLINE auto count_cell(const TestArguments &arguments) {
  return [=](Thread &worker, int32_t i, int32_t j) {
    const int64_t row = int64_t{j} - arguments.choice;
    tally(worker, arguments.first, row * (arguments.to - arguments.from) + (i - arguments.from));
  };
}

#define BOUNDS_32 static_cast<int32_t>(arguments.from), static_cast<int32_t>(arguments.to)

KERNEL(count_32, Flat) {
  hyb::parallel_for(thread, BOUNDS_32, count_index(arguments));
}

KERNEL(count_64, Flat) {
  hyb::parallel_for(thread, arguments.from, arguments.to, count_index(arguments));
}

KERNEL(count_grid, Blocks) {
  hyb::grid_for(thread, BOUNDS_32, count_index(arguments));
}

KERNEL(count_2d, Flat) {
  hyb::parallel_for_2d(thread, arguments.choice, arguments.count, BOUNDS_32, count_cell(arguments));
}

KERNEL(count_grid_2d, Blocks) {
  hyb::grid_for_2d(thread, arguments.choice, arguments.count, BOUNDS_32, count_cell(arguments));
}

HYB_STAGES(test_count_staged_2d, 1)
KERNEL(count_staged_2d, Staged) {
  hyb::staged_for_2d<1>(thread, arguments.choice, arguments.count, BOUNDS_32, count_cell(arguments));
}

static HYB_INLINE int32_t rank_of(hyb::Dim3 index, hyb::Dim3 size) {
  return (index.z * size.y + index.y) * size.x + index.x;
}

static HYB_INLINE int32_t global_rank(Thread &thread) {
  const hyb::Dim3 size = hyb::block_size(thread);
  return rank_of(hyb::block_index(thread), hyb::grid_size(thread)) * size.x * size.y * size.z +
         rank_of(hyb::thread_index(thread), size);
}

KERNEL(count_threads, Blocks) {
  tally(thread, arguments.first, global_rank(thread));
}

// The statics hold an array: adds `count` to its element `choice`.
KERNEL(follow_statics, Single) {
  at<int32_t>(thread, *static_cast<HybArray *>(hyb::statics(thread)), arguments.choice) += arguments.count;
}

// `count` times: rotates `first` left by one, through `second`, and then adds 1 to first[choice].
HYB_STAGES(test_rotate, 2, 3)
KERNEL(rotate, Staged) {
  const HybArray values = arguments.first, copy = arguments.second;
  for (int32_t round = 0; round < arguments.count; ++round) {
    hyb::staged_for<2>(thread, 0, values.length, [=](Thread &worker, int32_t i) {
      at<int32_t>(worker, copy, i) = at<int32_t>(worker, values, (i + 1) % values.length);
    });
    hyb::staged_for<3>(thread, int64_t{0}, int64_t{values.length}, [=](Thread &worker, int64_t i) {
      at<int32_t>(worker, values, static_cast<int32_t>(i)) = at<int32_t>(worker, copy, static_cast<int32_t>(i));
    });
    hyb::join_stages(thread);
    at<int32_t>(thread, values, arguments.choice) += 1;
  }
}

// first[i] += i + 1. If it is given a time slice, it takes one step at each start.
HYB_STAGES(test_give_way, 8)
KERNEL(give_way, Staged) {
  const HybContext &context = hyb::machinery::context(thread);
  const HybArray values = arguments.first;
  for (int32_t step = context.resume_point; step < values.length; ++step) {
    hyb::staged_for<8>(thread, step, step + 1,
                       [=](Thread &worker, int32_t i) { at<int32_t>(worker, values, i) += i + 1; });
    if (context.slice_nanoseconds == 0) continue;
    *context.next_resume_point = step + 1;
    return;
  }
}

// first[i] = count * (i % 1020), from a table that makes the captures 4 KiB.
HYB_STAGES(test_large_capture, 4)
KERNEL(large_capture, Staged) {
  struct {
    int32_t values[1020];
  } table;
  for (int32_t i = 0; i < 1020; ++i) table.values[i] = arguments.count * i;
  const HybArray results = arguments.first;
  hyb::staged_for<4>(thread, 0, results.length,
                     [=](Thread &worker, int32_t i) { at<int32_t>(worker, results, i) = table.values[i % 1020]; });
}

// Rows that one loop allocates are read by the next on other threads: first[i] = length - 1 - i.
HYB_STAGES(test_staged_rows, 5, 6)
KERNEL(staged_rows, Staged) {
  const HybArray results = arguments.first;
  auto **rows = static_cast<int32_t **>(hyb::allocate(thread, results.length * int64_t{8}, AT_HEAP));
  hyb::staged_for<5>(thread, 0, results.length, [=](Thread &worker, int32_t i) {
    rows[i] = static_cast<int32_t *>(hyb::allocate(worker, 4, AT_HEAP));
    *rows[i] += i;
  });
  hyb::staged_for<6>(thread, 0, results.length, [=](Thread &worker, int32_t i) {
    at<int32_t>(worker, results, i) = *rows[results.length - 1 - i];
  });
}

// second[block] = the sum of the block's share of `first`. It wastes `count` bytes of shared memory first.
KERNEL(reduce, Blocks) {
  const int32_t size = hyb::block_size(thread).x, index = hyb::thread_index(thread).x;
  hyb::allocate_shared(thread, arguments.count, 1, AT_SHARED);
  auto *sums = static_cast<int64_t *>(hyb::allocate_shared(thread, size * int64_t{8}, 8, AT_SHARED));
  int64_t sum = 0;
  hyb::grid_for(thread, 0, arguments.first.length,
                [&](Thread &worker, int32_t i) { sum += at<int32_t>(worker, arguments.first, i); });
  sums[index] = sum;
  for (int32_t half = size / 2; half > 0; half /= 2) {
    hyb::sync_threads(thread);
    if (index < half) sums[index] += sums[index + half];
  }
  if (index == 0) at<int64_t>(thread, arguments.second, hyb::block_index(thread).x) = sums[0];
}

// Threads from `count` on return ahead of the barrier; the others reverse their elements of `first`.
KERNEL(reverse_survivors, Blocks) {
  auto *values = static_cast<int32_t *>(hyb::allocate_shared(thread, arguments.count * int64_t{4}, 4, AT_SHARED));
  const int32_t rank = rank_of(hyb::thread_index(thread), hyb::block_size(thread));
  if (rank >= arguments.count) return;
  values[rank] = at<int32_t>(thread, arguments.first, global_rank(thread));
  hyb::sync_threads(thread);
  at<int32_t>(thread, arguments.first, global_rank(thread)) = values[arguments.count - 1 - rank];
}

// Shared memory without barriers: first[rank] = count * rank.
KERNEL(private_shared, Blocks) {
  void *slots = hyb::allocate_shared(thread, hyb::block_size(thread).x * int64_t{4}, 4, AT_SHARED);
  volatile int32_t &slot = static_cast<int32_t *>(slots)[hyb::thread_index(thread).x];
  slot = 0;
  for (int32_t round = 0; round < arguments.count; ++round) slot = slot + global_rank(thread);
  at<int32_t>(thread, arguments.first, global_rank(thread)) = slot;
}

// The block loops until thread `choice` says stop, but that thread faults in round `count`.
KERNEL(wait_for_faulting, Blocks) {
  auto *stop = static_cast<int32_t *>(hyb::allocate_shared(thread, 4, 4, AT_SHARED));
  for (int32_t round = 0;; ++round) {
    if (hyb::thread_index(thread).x == arguments.choice) {
      if (round == arguments.count) hyb::fault(thread, HYB_FAULT_THROW, AT_THROW, round, -1);
      *stop = round > arguments.count;
    }
    hyb::sync_threads(thread);
    if (*stop != 0) return;
    hyb::sync_threads(thread);
  }
}

// True if fresh memory is aligned and zeroed. It then dirties it.
static HYB_DEVICE bool check_and_fill(void *memory, int64_t bytes, uint8_t value) {
  bool good = reinterpret_cast<uintptr_t>(memory) % 16 == 0;
  for (int64_t i = 0; i < bytes; ++i) {
    good = good && static_cast<uint8_t *>(memory)[i] == 0;
    static_cast<uint8_t *>(memory)[i] = value;
  }
  return good;
}

// first[i] = 1 if the heap behaves in iteration i, which takes about `from + i % count` bytes.
KERNEL(scratch, Flat) {
  hyb::parallel_for(thread, 0, arguments.first.length, [=](Thread &worker, int32_t i) {
    const auto mark = hyb::heap_mark(worker);
    const int64_t bytes = arguments.from + i % arguments.count;
    void *empty = hyb::allocate(worker, 0, AT_HEAP);
    auto *small = static_cast<uint8_t *>(hyb::allocate(worker, 40, AT_HEAP));
    bool good = empty != small && check_and_fill(small, 40, 1);
    good = check_and_fill(hyb::allocate(worker, bytes, AT_HEAP), bytes, 2) && good;
    good = check_and_fill(hyb::allocate(worker, 200, AT_HEAP), 200, 3) && good;
    at<int32_t>(worker, arguments.first, i) = good && small[0] == 1 && small[39] == 1;
    hyb::heap_release(worker, mark);
  });
}

// first[rank] = rank, kept on the heap across a barrier.
KERNEL(block_scratch, Blocks) {
  const auto mark = hyb::heap_mark(thread);
  auto *value = static_cast<int32_t *>(hyb::allocate(thread, 4, AT_HEAP));
  *value += global_rank(thread);
  hyb::sync_threads(thread);
  at<int32_t>(thread, arguments.first, global_rank(thread)) = *value;
  hyb::heap_release(thread, mark);
}

// Returns `depth`. The volatile frame keeps the compiler from making a loop of it.
template <int32_t words> static HYB_NOINLINE int32_t descend(Thread &thread, int32_t depth) {
  hyb::check_stack(thread, AT_STACK);
  if (depth == 0) return 0;
  volatile int32_t frame[words];
  frame[0] = frame[depth % words] = 1;
  const int32_t below = descend<words>(thread, depth - 1);
  return below + frame[depth % words];
}

// first[i] = count, through small frames or, if `choice` is set, frames of 6 KB.
static HYB_INLINE auto recurse(const TestArguments &arguments) {
  return [=](Thread &worker, int32_t i) {
    at<int32_t>(worker, arguments.first, i) =
        arguments.choice != 0 ? descend<1500>(worker, arguments.count) : descend<2>(worker, arguments.count);
  };
}

KERNEL(recurse_single, Single) {
  for (int32_t i = 0; i < arguments.first.length; ++i) recurse(arguments)(thread, i);
}

KERNEL(recurse_flat, Flat) {
  hyb::parallel_for(thread, 0, arguments.first.length, recurse(arguments));
}

HYB_STAGES(test_recurse_staged, 7)
KERNEL(recurse_staged, Staged) {
  hyb::staged_for<7>(thread, 0, arguments.first.length, recurse(arguments));
}

KERNEL(recurse_blocks, Blocks) {
  hyb::grid_for(thread, 0, arguments.first.length, recurse(arguments));
  hyb::sync_threads(thread);
}

// Logs {i, offset} for each i below `count`, and throws after record `choice`.
KERNEL(print, Flat) {
  hyb::parallel_for(thread, 0, arguments.count, [=](Thread &worker, int32_t i) {
    uint8_t *record = hyb::reserve_output(worker, TEST_RECORD_BYTES - 3);
    if (record == nullptr) return;
    const int64_t values[2] = {i, hyb::output_offset(worker, record)};
    memcpy(record, values, sizeof values);
    hyb::memory_fence();
    if (i == arguments.choice) hyb::fault(worker, HYB_FAULT_THROW, AT_THROW, 0, 1 + values[1]);
  });
}

// Adds 1 to every `count`th byte from `from` up to `to`. Then, with `choice`, it comes to a pending class.
KERNEL(step_bytes, Single) {
  for (int64_t i = arguments.from; i < arguments.to; i += arguments.count)
    at<uint8_t>(thread, arguments.first, static_cast<int32_t>(i))++;
  if (arguments.choice != 0) hyb::fault(thread, HYB_FAULT_STATIC_CONSTRUCTOR, AT_THROW, 0, HYB_CONSTRUCTOR_IS_PENDING);
}

// `from` is the address of the gate.
KERNEL(wait_at_gate, Single) {
  auto *gate = reinterpret_cast<TestGate *>(arguments.from);
  for (gate->is_reached = 1; gate->is_open == 0;) {
  }
}

// The loop kernels run from `from` to `to`. The driver double runs their CPU code, which must then mind the window.
template <class Body> static HYB_INLINE void loop(Thread &thread, const TestArguments &arguments, Body body) {
#ifndef __CUDACC__
  const HybContext &context = thread.launch->context;
  if ((context.window_from | context.window_to) != 0)
    return hyb::parallel_for(thread, context.window_from, context.window_to, body);
#endif
  hyb::parallel_for(thread, BOUNDS_32, body);
}

// first[i] += second[i], for the indices that `first` has if `count` is set. It throws at a negative second[i].
HYB_KERNEL(test_loop_add, Flat, 0, TestArguments) {
  loop(thread, arguments, [=](Thread &worker, int32_t i) {
    if (arguments.count != 0 && (i < 0 || i >= arguments.first.length)) return;
    const double term = at<double>(worker, arguments.second, i);
    if (term < 0) hyb::fault(worker, HYB_FAULT_THROW, AT_THROW, i, 0);
    at<double>(worker, arguments.first, i) += term;
  });
}

HYB_KERNEL(test_loop_widen, Flat, 0, TestArguments) {
  loop(thread, arguments, [=](Thread &worker, int32_t i) {
    at<double>(worker, arguments.first, i) = at<int32_t>(worker, arguments.second, i);
  });
}

HYB_KERNEL(test_loop_reverse, Flat, 0, TestArguments) {
  loop(thread, arguments, [=](Thread &worker, int32_t i) {
    at<double>(worker, arguments.first, i) = at<double>(worker, arguments.second, arguments.second.length - 1 - i);
  });
}

HYB_KERNEL(test_loop_histogram, Flat, 0, TestArguments) {
  loop(thread, arguments,
       [=](Thread &worker, int32_t i) { tally(worker, arguments.first, at<int32_t>(worker, arguments.second, i)); });
}

HYB_KERNEL(test_loop_2d, Flat, HYB_NEEDS_TWO_DIMENSIONS, TestArguments) {
  hyb::parallel_for_2d(thread, arguments.choice, arguments.count, BOUNDS_32, count_cell(arguments));
}

// first[i] = i, by way of the heap.
HYB_KERNEL(test_loop_heap, Flat, HYB_NEEDS_HEAP, TestArguments) {
  loop(thread, arguments, [=](Thread &worker, int32_t i) {
    const auto mark = hyb::heap_mark(worker);
    auto *value = static_cast<int32_t *>(hyb::allocate(worker, 4, AT_HEAP));
    *value += i;
    at<double>(worker, arguments.first, i) = *value;
    hyb::heap_release(worker, mark);
  });
}

// `second` is the object of a resident array: adds 1 to first[i] for each i below its count.
HYB_KERNEL(test_loop_resident, Flat, 0, TestArguments) {
  const auto count = static_cast<int32_t>(at<int64_t>(thread, arguments.second, 2));
  hyb::parallel_for(thread, 0, count, count_index(arguments));
}

// cuda/stages.h: staged kernels. The first thread of block 0, the master, runs the method and queues its parallel
// loops, as a host queues launches. The other blocks are the workers. They run the loops in order, and only as many
// take part in one as it can use. The launch is cooperative, so all blocks are on the GPU at once.
//
// Each block that is through with a loop adds 1 to blocks_finished, and the next loop starts at a known count. So while
// the master is ahead, one barrier is all that lies between two loops. A block with a faulted thread never adds its 1.
#ifndef HYBRIDIZER_CUDA_STAGES_H
#define HYBRIDIZER_CUDA_STAGES_H

#include <hybridizer/cuda/thread.h>
#include <hybridizer/loops.h>
#include <new>

namespace hyb {
namespace machinery {

constexpr uint32_t warp_lanes = 32;

// Says that a place in the queue is filled. It is stored and loaded at once.
struct alignas(8) StageLabel {
  uint32_t sequence; // from 1; it may wrap around
  uint16_t blocks;   // that take part
  uint16_t pieces;   // of 16 bytes, which each of those copies to its shared memory
};

template <size_t ClosureBytes> struct StageOf {
  StageLabel label;
  int32_t number; // 0 lets the workers go
  uint32_t start; // what blocks_finished is once all earlier loops have ended
  alignas(16) uint8_t closure[ClosureBytes];
};

using Stage = StageOf<HYB_STAGE_BYTES - 16>;
using StageCopy = StageOf<(warp_lanes - 1) * 16>;
static_assert(sizeof(Stage) == HYB_STAGE_BYTES);

struct Master {
  uint32_t queued, rounds;
  uint32_t awaited, seen; // values of blocks_finished: when all that is queued has run, and when it last looked
  uint32_t ends[HYB_QUEUED_STAGES];
  uint64_t deadline;
};

// In shared memory, these take no registers from the loops.
union StageMemory {
  Master master;
  StageCopy stage;
  uint4 pieces[warp_lanes];
};

HYB_INLINE StageMemory &stage_memory() {
  __shared__ StageMemory memory;
  return memory;
}

HYB_INLINE Stage &queued_stage(const Thread &thread, uint32_t sequence) {
  return static_cast<Stage *>(thread.launch->stages)[sequence % HYB_QUEUED_STAGES];
}

// For each round of a wait. Most do not look, since that would slow the wait down.
HYB_INLINE void exit_if_faulted(const Thread &thread, uint32_t round) {
  if (round % 64 == 0 && poll(thread.launch->state->faulted) != 0) exit_thread();
}

// Each finished block is counted in blocks_finished, for the master, and in several copies, since all workers that poll
// one word would hold up the adds to it.
HYB_INLINE uint32_t *finished_copy(const Thread &thread, uint32_t number) {
  uint8_t *const copies = reinterpret_cast<uint8_t *>(&queued_stage(thread, 0) + HYB_QUEUED_STAGES);
  return reinterpret_cast<uint32_t *>(copies + number % HYB_COUNTER_COPIES * HYB_COUNTER_BYTES);
}

// Waits until the counter has come to `count`, and gives it. The thread then sees what the counted blocks stored.
HYB_INLINE uint32_t await_blocks(const Thread &thread, const uint32_t *counter, uint32_t count) {
  for (uint32_t round = 1, finished;; round++) {
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(finished) : "l"(counter) : "memory");
    if (!is_behind(finished, count)) return finished;
    exit_if_faulted(thread, round);
  }
}

HYB_INLINE void worker_await(const Thread &thread, uint32_t count) {
  await_blocks(thread, finished_copy(thread, blockIdx.x), count);
}

// For the first warp of a block.
HYB_INLINE void count_finished(const Thread &thread) {
  if (threadIdx.x > HYB_COUNTER_COPIES) return;
  uint32_t *const counter =
      threadIdx.x == HYB_COUNTER_COPIES ? &thread.launch->state->blocks_finished : finished_copy(thread, threadIdx.x);
  asm volatile("red.release.gpu.global.add.u32 [%0], 1;" : : "l"(counter) : "memory");
}

// From the last, since a GPU may pile the first blocks onto a few multiprocessors, and a short loop should have many.
HYB_INLINE uint32_t worker_rank() {
  return gridDim.x - 1 - blockIdx.x;
}

HYB_INLINE void master_await(const Thread &thread, uint32_t count) {
  Master &master = stage_memory().master;
  if (is_behind(master.seen, count)) master.seen = await_blocks(thread, &thread.launch->state->blocks_finished, count);
}

// Waits for the next place in the queue to be free.
HYB_INLINE Stage &open_stage(const Thread &thread) {
  const Master &master = stage_memory().master;
  master_await(thread, master.ends[(master.queued + 1) % HYB_QUEUED_STAGES]);
  return queued_stage(thread, master.queued + 1);
}

HYB_INLINE void close_stage(const Thread &thread, Stage &stage, int32_t number, uint32_t blocks, size_t closure_bytes) {
  Master &master = stage_memory().master;
  const uint32_t sequence = ++master.queued, pieces = 1 + (closure_bytes + 15) / 16;
  stage.number = number;
  stage.start = master.awaited;
  master.ends[sequence % HYB_QUEUED_STAGES] = master.awaited += blocks;
  thread.launch->state->blocks_awaited = master.awaited;
  const uint64_t label = sequence | uint64_t{blocks} << 32 | uint64_t{pieces} << 48;
  asm volatile("st.release.gpu.global.u64 [%0], %1;" : : "l"(&stage.label), "l"(label) : "memory");
}

template <class Work> constexpr bool is_copied = sizeof(Work) <= sizeof(StageCopy::closure);

// The workers know a loop by its number, and its lambda has no name, so publishing it defines the friend that they
// call. Through a function pointer, each staged kernel would get the registers and compile time of all the satellite's
// loops.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#pragma nv_diag_suppress 940, 1301
template <int Number> struct StageNumber { friend HYB_INLINE void run_stage(StageNumber, Thread &thread); };
#pragma GCC diagnostic pop

template <int Number, class Work> struct StageDefinition {
  friend HYB_INLINE void run_stage(StageNumber<Number>, Thread &thread) {
    const StageCopy &stage = stage_memory().stage;
    const void *closure = is_copied<Work> ? stage.closure : queued_stage(thread, stage.label.sequence).closure;
    Work work = *static_cast<const Work *>(closure);
    work(thread, NarrowShare{worker_rank() * blockDim.x + threadIdx.x, stage.label.blocks * blockDim.x});
  }
};

// Queues work(thread, share) for all threads of so many blocks, or of all workers if those are fewer.
template <int Number, class Work>
HYB_INLINE void publish(Thread &thread, const Work &work, uint64_t blocks = UINT64_MAX) {
  static_assert(sizeof(StageDefinition<Number, Work>) > 0);
  static_assert(sizeof(Work) <= sizeof(Stage::closure), "a parallel loop captures more than 4 KiB");
  static_assert(alignof(Work) <= 16, "a parallel loop captures a value that is aligned to more than 16 bytes");
  Stage &stage = open_stage(thread);
  new (stage.closure) Work(work);
  close_stage(thread, stage, Number, blocks < gridDim.x ? blocks : gridDim.x - 1, is_copied<Work> ? sizeof(Work) : 0);
}

// For each lane of a warp: copies the first stage after `last` that the block takes part in. If it has passed over
// some, it also waits for those. A place is used again only when all who take part have finished, so if it holds a
// later stage, the block had no part in the one that it missed.
HYB_INLINE void fetch_stage(const Thread &thread, uint32_t last) {
  uint32_t sequence = last + 1, pieces;
  for (uint32_t round = 1;; round++) {
    const uint64_t label = *reinterpret_cast<const volatile uint64_t *>(&queued_stage(thread, sequence).label);
    pieces = label >> 48;
    if (uint32_t(label) == sequence && worker_rank() < uint16_t(label >> 32)) break;
    exit_if_faulted(thread, round);
    if (is_behind(uint32_t(label), sequence))
      __nanosleep(64); // leaves the memory system to the others
    else
      sequence = uint32_t(label) == sequence ? sequence + 1 : uint32_t(label) - HYB_QUEUED_STAGES + 1;
  }
  const uint32_t lane = threadIdx.x % warp_lanes;
  if (lane >= pieces) return;
  uint4 piece;
  asm volatile("ld.acquire.gpu.global.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(piece.x), "=r"(piece.y), "=r"(piece.z), "=r"(piece.w)
               : "l"(reinterpret_cast<const uint4 *>(&queued_stage(thread, sequence)) + lane)
               : "memory");
  stage_memory().pieces[lane] = piece;
  if (lane == 0 && sequence != last + 1) worker_await(thread, stage_memory().stage.start);
}

// False if a thread of the block has faulted, or has seen a fault.
HYB_INLINE bool block_is_whole() {
  return uint32_t(__syncthreads_count(1)) == blockDim.x;
}

// What a thread has of the heap, from one start of the kernel to the next.
struct ParkedHeap {
  Arena arena;
  HeapMark spared;
  Remembered *remembered;
};
static_assert(sizeof(ParkedHeap) <= HYB_PARKED_HEAP_BYTES);

HYB_INLINE ParkedHeap &parked_heap(const Thread &thread) {
  return static_cast<ParkedHeap *>(thread.launch->parked_heaps)[blockIdx.x * blockDim.x + threadIdx.x];
}

HYB_INLINE void park_heap(const Thread &thread) {
  if (thread.launch->parked_heaps == nullptr) return;
  // A LocalHeap ends with the kernel. Only workers have one, and their arenas are empty between loops.
  const Arena arena = thread.arena.first != nullptr && __isLocal(thread.arena.first)
                          ? Arena{thread.arena.first->next, {}, thread.arena.free_blocks}
                          : thread.arena;
  parked_heap(thread) = {arena, thread.spared.arena.top, thread.remembered};
}

// How many neighbouring columns and rows a thread takes. Only light bodies get more than one: see wide.h.
template <class Body> constexpr uint32_t width_of = 1;
template <class Body> constexpr uint32_t depth_of = 1;
template <int Width, int Depth, class Work> struct Wide;
template <int Width, int Depth, class Work> constexpr uint32_t width_of<Wide<Width, Depth, Work>> = Width;
template <int Width, int Depth, class Work> constexpr uint32_t depth_of<Wide<Width, Depth, Work>> = Depth;

// Each block makes the barrier longer, so a few rounds of a light body are quicker than one with more blocks.
template <class Body> HYB_INLINE uint64_t blocks_for(uint64_t threads) {
  constexpr uint64_t few_blocks = 512, few_rounds = 4;
  constexpr bool is_light = width_of<Body> != 1 || depth_of<Body> != 1;
  const uint64_t blocks = (threads - 1) / HYB_STAGE_THREADS + 1;
  return is_light && blocks > few_blocks && blocks <= few_blocks * few_rounds ? few_blocks : blocks;
}

} // namespace machinery

// For the workers. The numbers are those of the kernel's staged_for calls, and no other loop of the satellite has them.
template <int... Numbers> HYB_INLINE void serve_stages(Thread &thread) {
  using namespace machinery;
  const StageCopy &stage = stage_memory().stage;
  for (uint32_t sequence = 0;;) {
    if (threadIdx.x / warp_lanes == 1) fetch_stage(thread, sequence);
    if (!block_is_whole()) return;
    const int32_t number = stage.number;
    if (number == 0) return park_heap(thread);
    ((number == Numbers ? run_stage(StageNumber<Numbers>{}, thread) : void()), ...);
    sequence = stage.label.sequence;
    const uint32_t end = stage.start + stage.label.blocks;
    if (!block_is_whole()) return;
    count_finished(thread);
    if (threadIdx.x == 0) worker_await(thread, end);
  }
}

// All that follows is for the master, but for resume_heap.
HYB_INLINE void begin_stages(const Thread &thread) {
  using namespace machinery;
  HybLaunchState &state = *thread.launch->state;
  state.blocks_finished = state.blocks_awaited = 0;
  stage_memory().master = {0, 0, 0, 0, {}, nanoseconds() + thread.launch->slice_nanoseconds};
}

// Lets the workers go, once they have run all loops.
HYB_INLINE void end_stages(const Thread &thread) {
  machinery::close_stage(thread, machinery::open_stage(thread), 0, gridDim.x - 1, 0);
}

// Waits for the loops that are queued.
HYB_INLINE void join_stages(const Thread &thread) {
  machinery::master_await(thread, machinery::stage_memory().master.awaited);
}

// The workers of each staged kernel that allocates serve this stage too.
constexpr int clearing_stage = -1;

// One thread would take milliseconds over a large array. False if it is left to the caller.
HYB_INLINE bool workers_clear(Thread &thread, uint8_t *memory, uint64_t size) {
  constexpr uint64_t least_bytes = 16384, bytes_per_block = 4 * 16 * HYB_STAGE_THREADS;
  const bool is_master = thread.launch->next_resume_point != nullptr && blockIdx.x == 0;
  if (size < least_bytes || !is_master) return false;
  auto work = [=](Thread &, machinery::NarrowShare share) {
    for (uint64_t at = share.rank; at < size / 16; at += share.count) machinery::clear(memory + 16 * at, 16);
  };
  machinery::publish<clearing_stage>(thread, work, size / bytes_per_block);
  join_stages(thread);
  return true;
}

template <int Number, class From, class To, class Body>
HYB_INLINE void staged_for(Thread &thread, From from, To to, Body body) {
  if (from >= to) return;
  auto work = [=](Thread &worker, machinery::NarrowShare share) mutable {
    machinery::shared_for<std::common_type_t<From, To>>(worker, share, from, to, body);
  };
  const uint64_t runs = (uint64_t(to) - uint64_t(from) - 1) / machinery::width_of<Body> + 1;
  machinery::publish<Number>(thread, work, machinery::blocks_for<Body>(runs));
}

template <int Number, class Body>
HYB_INLINE void staged_for_2d(Thread &thread, int32_t from_j, int32_t to_j, int32_t from_i, int32_t to_i, Body body) {
  if (from_j >= to_j || from_i >= to_i) return;
  auto work = [=](Thread &worker, machinery::NarrowShare share) mutable {
    machinery::shared_for_2d(worker, machinery::NarrowShare{0, 1}, share, from_j, to_j, from_i, to_i, body);
  };
  const uint64_t bands = (uint32_t(to_j) - uint32_t(from_j) - 1) / machinery::depth_of<Body> + 1;
  machinery::publish<Number>(thread, work, machinery::blocks_for<Body>(bands * (uint32_t(to_i) - uint32_t(from_i))));
}

// Under a display's watchdog the kernel ends when its time slice is over, and the runtime starts it again: see the
// transcoder's world/resumption.h. Every time loop asks, so this also ends one that queues nothing after a fault.
HYB_INLINE bool slice_is_over(const Thread &thread) {
  using namespace machinery;
  Master &master = stage_memory().master;
  exit_if_faulted(thread, ++master.rounds);
  if (thread.launch->slice_nanoseconds == 0 || master.queued == 0) return false;
  // Several long loops in the queue could outlast the watchdog, so the master runs ahead once it has seen short ones.
  constexpr uint32_t timed_loops = 16;
  if (master.queued <= timed_loops) join_stages(thread);
  return nanoseconds() >= master.deadline;
}

[[noreturn]] HYB_INLINE void give_way(const Thread &thread, int32_t point) {
  join_stages(thread);
  machinery::park_heap(thread);
  *thread.launch->next_resume_point = point;
  end_stages(thread);
  machinery::exit_thread();
}

HYB_INLINE int32_t resume_point(const Thread &thread) {
  return thread.launch->resume_point;
}

// The frame lasts from one start of the kernel to the next.
template <class T> HYB_INLINE T *in_frame(const Thread &thread, int32_t offset) {
  return reinterpret_cast<T *>(static_cast<uint8_t *>(thread.launch->stages) + HYB_QUEUE_BYTES + offset);
}

HYB_INLINE void resume_heap(Thread &thread) {
  if (thread.launch->resume_point == 0) return;
  thread.arena = machinery::parked_heap(thread).arena;
  thread.spared.arena.top = machinery::parked_heap(thread).spared;
  thread.remembered = machinery::parked_heap(thread).remembered;
}

template <int Number, int Count, class Work>
HYB_INLINE void staged_nest(Thread &thread, const Axis (&bounds)[Count], Work work) {
  const Axes<Count> axes(bounds);
  if (axes.is_empty()) return;
  auto run = [=](Thread &worker, machinery::NarrowShare share) { work.run(worker, share, axes); };
  machinery::publish<Number>(thread, run, Work::blocks(axes));
}

} // namespace hyb

#endif

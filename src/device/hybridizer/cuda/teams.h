// cuda/teams.h: lanes that run one iteration of a parallel loop together, and share its inner loops: a part of a warp,
// or for a heavy iteration the whole block. See the transcoder's tuning/teams.h and tuning/heavy_rows.h.
#ifndef HYBRIDIZER_CUDA_TEAMS_H
#define HYBRIDIZER_CUDA_TEAMS_H

#include <hybridizer/cuda/groups.h>
#include <hybridizer/cuda/nests.h>

namespace hyb {

// Neighbouring lanes of a warp that run one iteration together.
template <uint32_t Lanes> struct Team {
  static HYB_INLINE int32_t lane() {
    return int32_t(threadIdx.x % Lanes);
  }

  static HYB_INLINE uint32_t mask() {
    return 0xFFFFFFFFU >> (32 - Lanes) << (threadIdx.x % 32 / Lanes * Lanes);
  }

  template <class T> static HYB_INLINE T from_lane(T value, int32_t lane) {
    return machinery::by_words(value, [=](uint32_t word) { return __shfl_sync(mask(), word, lane, Lanes); });
  }

  static HYB_INLINE bool any(bool condition) {
    return __any_sync(mask(), condition) != 0;
  }

  // A bit for each lane of the team, from the lowest on.
  static HYB_INLINE uint32_t ballot(bool condition) {
    return (__ballot_sync(mask(), condition) & mask()) >> (threadIdx.x % 32 / Lanes * Lanes);
  }

  static HYB_INLINE int32_t first_with(bool condition) {
    const uint32_t votes = ballot(condition);
    return votes == 0 ? int32_t(Lanes) : __ffs(int32_t(votes)) - 1;
  }

  // Whether an earlier lane has the same key.
  static HYB_INLINE bool repeats(int32_t key) {
    return (__match_any_sync(mask(), key) & ((1U << threadIdx.x % 32) - 1)) != 0;
  }

  // Adds 1 for each lane that wants to, as if they did so in turn.
  template <class T> static HYB_INLINE T take_ticket(T *counter, bool wants) {
    const uint32_t votes = ballot(wants);
    if (votes == 0) return 0;
    T first = 0;
    if (lane() == 0) first = atomic_add<relaxed>(per_lane(counter), T(__popc(votes)));
    return add(from_lane(first, 0), T(__popc(votes & ((1U << lane()) - 1))));
  }

  // A lane that has faulted has no vote, and the others cannot go on without it.
  static HYB_INLINE void follow_fault() {
    if (__popc(ballot(true)) != Lanes) machinery::exit_thread();
  }

  // Each lane then sees what the others have stored.
  static HYB_INLINE void sync() {
    __syncwarp(mask());
  }
};

// The same for a block. Each operation that uses the board starts with a barrier, since some may still be reading it.
template <> struct Team<machinery::nest_threads> {
  static constexpr uint32_t lanes = machinery::nest_threads;

  static HYB_INLINE uint32_t *board() {
    __shared__ __align__(16) uint32_t words[lanes];
    return words;
  }

  static HYB_INLINE void post(uint32_t word) {
    __syncthreads();
    board()[threadIdx.x] = word;
    __syncthreads();
  }

  static HYB_INLINE int32_t lane() {
    return int32_t(threadIdx.x);
  }

  template <class T> static HYB_INLINE T from_lane(T value, int32_t lane) {
    return machinery::by_words(value, [=](uint32_t word) { return post(word), board()[lane]; });
  }

  static HYB_INLINE bool any(bool condition) {
    return __syncthreads_or(condition) != 0;
  }

  static HYB_INLINE int32_t first_with(bool condition) {
    post(Team<32>::ballot(condition));
    int32_t first = lanes;
#pragma unroll
    for (int32_t start = lanes - 32; start >= 0; start -= 32)
      if (board()[start] != 0) first = start + __ffs(int32_t(board()[start])) - 1;
    return first;
  }

  static HYB_INLINE bool repeats(int32_t key) {
    post(uint32_t(key));
    bool is_repeated = Team<32>::repeats(key);
#pragma unroll 8
    for (uint32_t quad = 0; quad < threadIdx.x / 32 * 8; quad++) {
      const int4 keys = reinterpret_cast<const int4 *>(board())[quad];
      is_repeated |= (keys.x == key) | (keys.y == key) | (keys.z == key) | (keys.w == key);
    }
    return is_repeated;
  }

  template <class T> static HYB_INLINE T take_ticket(T *counter, bool wants) {
    const uint32_t votes = Team<32>::ballot(wants);
    post(uint32_t(__popc(votes)));
    uint32_t all = 0, ahead = uint32_t(__popc(votes & ((1U << threadIdx.x % 32) - 1)));
#pragma unroll
    for (uint32_t start = 0; start < lanes; start += 32) {
      all += board()[start];
      ahead += start + 32 <= threadIdx.x ? board()[start] : 0;
    }
    if (all == 0) return 0;
    T first = 0;
    if (lane() == 0) first = atomic_add<relaxed>(per_lane(counter), T(all));
    return add(from_lane(first, 0), T(ahead));
  }

  static HYB_INLINE void follow_fault() {
    if (uint32_t(__syncthreads_count(1)) != lanes) machinery::exit_thread();
  }

  static HYB_INLINE void sync() {
    __syncthreads();
  }
};

namespace machinery {

template <uint32_t Lanes> struct Teams {
  template <int Count> static HYB_INLINE uint64_t blocks(const Axes<Count> &axes) {
    uint64_t iterations = axes.items[0].count();
    if constexpr (Count > 1) iterations = count_cells<1, 1>(axes);
    return (iterations - 1) / (nest_threads / Lanes) + 1;
  }

  template <int Count, class Body>
  static HYB_INLINE void walk(Thread &thread, NarrowShare share, const Axes<Count> &axes, Body &body) {
    if constexpr (Count == 1)
      strided_for<int32_t, Lanes>(thread, share_of_group<Lanes>(share), axes.items[0].from, axes.items[0].to, body);
    else
      for_each_cell<1, 1, Lanes>(
          thread, share_of_group<Lanes>(share), axes,
          [&](int32_t layer, uint32_t row, uint32_t column) { take_rows<1>(thread, axes, body, layer, row, column); });
  }
};

// The iterations that a block's teams have left to all of it.
struct PutOff {
  static constexpr uint32_t room = 64;
  uint32_t count;
  int32_t indices[room];
};

HYB_INLINE PutOff &put_off_rows() {
  __shared__ PutOff rows;
  return rows;
}

// A row is heavy if it is far longer than the mean. Where all are long, teams do better, since more are under way.
struct HeavyTrips {
  int32_t all_rows, most;

  HYB_INLINE int32_t among(uint32_t rows) const {
    constexpr uint64_t least = 1024, over_mean = 32;
    return int32_t(min(max(uint32_t(all_rows) / rows * over_mean, least), uint64_t(most)));
  }
};

// The body takes the trips from which it puts a row off, or 0 where the block runs it.
template <uint32_t Lanes, class Body> struct TeamsThenBlock {
  Body body;
  HeavyTrips heavy;

  static HYB_INLINE uint64_t blocks(const Axes<1> &axes) {
    return Teams<Lanes>::blocks(axes);
  }

  HYB_INLINE void run(Thread &thread, NarrowShare share, const Axes<1> &axes) const {
    PutOff &rows = put_off_rows();
    if (threadIdx.x == 0) rows.count = 0;
    __syncthreads();
    const int32_t heavy_trips = heavy.among(axes.items[0].count());
    __builtin_assume(heavy_trips != 0);
    auto by_team = [&](Thread &worker, int32_t index) { body(worker, heavy_trips, index); };
    Teams<Lanes>::walk(thread, share, axes, by_team);
    Team<nest_threads>::follow_fault();
#pragma unroll 1
    for (uint32_t row = 0; row < min(rows.count, PutOff::room); row++) body(thread, 0, rows.indices[row]);
  }
};

} // namespace machinery

HYB_INLINE bool may_speculate(const Thread &thread) {
  return thread.launch->may_speculate != 0;
}

HYB_INLINE machinery::HeavyTrips heavy_trips(int32_t all_rows, int32_t most) {
  return {all_rows, most};
}

// False if the block has enough to do already.
template <uint32_t Lanes> HYB_INLINE bool put_off(int32_t index) {
  machinery::PutOff &rows = machinery::put_off_rows();
  uint32_t place = rows.room;
  if (Team<Lanes>::lane() == 0) place = atomicAdd(&rows.count, 1U);
  if (place < rows.room) rows.indices[place] = index;
  return Team<Lanes>::any(place < rows.room);
}

template <uint32_t Lanes, class Body> HYB_INLINE auto teams(Body body) {
  return machinery::mapped<machinery::Teams<Lanes>>(body);
}

template <uint32_t Lanes, class Body> HYB_INLINE auto teams(Body body, machinery::HeavyTrips heavy) {
  return machinery::TeamsThenBlock<Lanes, Body>{body, heavy};
}

} // namespace hyb

#endif

// cpu/global_races.h: races in global memory between tasks, which are the iterations of a parallel loop or the threads
// of a block kernel, whichever workers run them.
//
// Tasks are too many for vector clocks, so there is one clock, which each release and barrier advances. An access
// precedes another task's if its block, or else its own task, released after it, and the other task has heard of a
// release after it. That holds of all accesses that are truly ordered, so a report is always a race.
//
// Limits: a race between tasks that also synchronise may go unseen. So does any after 2^32 releases and barriers.
#ifndef HYBRIDIZER_CPU_GLOBAL_RACES_H
#define HYBRIDIZER_CPU_GLOBAL_RACES_H

#include <hybridizer/cpu/blocks.h>
#include <hybridizer/cpu/shadow.h>

namespace hyb {

// What an access does: a sum of these. A store of a flag or a reference is a signal.
enum Touch { reads = 1, writes = 2, atomically = 4, in_order = 8, as_signal = 16 };

// In place of an element's index. The position of a named place has the name as its method.
enum : int64_t { named_place = -1, unnamed_place = -2 };

namespace machinery {

struct Task {
  uint32_t number;
  uint32_t heard;                       // the time of the latest release that it has acquired
  uint32_t block_barrier, warp_barrier; // the times of the last ones
  uint16_t worker;                      // as in a Use
  bool has_fenced;
};

// What the transcoder tells of an access.
struct Site {
  const void *address;
  size_t size;
  const void *value; // that a plain write is about to store
  int64_t index;
  int32_t position;
  int how; // Touch
};

inline const char *verb_for(int how) {
  return (how & writes) == 0 ? "reads" : (how & atomically) != 0 ? "atomically writes" : "writes";
}

class GlobalRaces final : public LaunchChecker {
public:
  explicit GlobalRaces(const Launch &launch) : launch_(launch) {}

  // On the thread that launches, whose text lasts until its next launch.
  ~GlobalRaces() override {
    if (hazard_.is_taken == 0) return;
    thread_local Report report;
    report = hazard_.report;
    *launch_.context.fault = hazard_.fault;
    launch_.context.fault->values[0] = reinterpret_cast<intptr_t>(report.text);
  }

  // The arrays that are only read come first.
  void add_argument(const void *data, size_t size, bool is_written) {
    const auto start = reinterpret_cast<uintptr_t>(data);
    if (!is_written && input_count_ < most_inputs) inputs_[input_count_++] = {start, size};
    for (auto &input : inputs_)
      if (is_written && start < input.start + input.size && input.start < start + size) input.size = 0;
  }

  HYB_INLINE bool is_input(const void *address) const {
    for (int i = 0; i < input_count_; i++)
      if (reinterpret_cast<uintptr_t>(address) - inputs_[i].start < inputs_[i].size) return true;
    return false;
  }

  // `width` is that of the rows of a loop with two indices.
  enum : int64_t { one_index = 0, unnumbered = -1 };

  void begin_loop(int64_t first, int64_t first_row, int64_t width) {
    loop_ = {true, first, first_row, width};
    start_ = tick();
  }

  uint32_t number_of(int64_t index, int64_t row) const {
    return static_cast<uint32_t>(uint64_t(index) - loop_.first + uint64_t(row - loop_.first_row) * loop_.width);
  }

  uint32_t tick() {
    return static_cast<uint32_t>(fetch_add(&now_, 1) + 1);
  }

  // The first block to go on from a grid barrier ends all that came before.
  void pass_grid_barriers(uint32_t count) {
    grid_lock_.lock();
    if (grid_barriers_ < count) __atomic_store_n(&start_, tick(), __ATOMIC_RELAXED);
    grid_barriers_ = count;
    grid_lock_.unlock();
  }

  void acquire(Task &task, const void *address) {
    const uint32_t time = time_in(channels_.find<false>(reinterpret_cast<uintptr_t>(address) / 4));
    if (task.heard < time) task.heard = time;
    task.has_fenced = true;
  }

  // An access of shared memory counts only as a signal.
  HYB_INLINE void touch(const Thread &thread, Task &task, const Site &site, bool is_global) {
    const int how = site.how;
    // The value of a relaxed read is only a guess, which the task then checks.
    if ((how & (reads | writes | atomically)) == (reads | atomically)) {
      acquire(task, site.address);
      if ((how & in_order) == 0) return;
    }
    const uint64_t now = __atomic_load_n(&now_, __ATOMIC_RELAXED);
    if (now > UINT32_MAX) return;
    const Use use{task.number, static_cast<uint32_t>(now), static_cast<uint32_t>(site.position),
                  task.worker, (how & atomically) != 0,    (how & as_signal) != 0};
    const bool is_signal = (how & (atomically | as_signal)) != 0;
    if ((how & writes) != 0 && is_signal && ((how & in_order) != 0 || task.has_fenced)) release(thread, task, site);
    if (!is_global) return;
    each_line<true>(site.address, site.size, [&](ShadowLine *line, uintptr_t offset, uintptr_t size, uintptr_t done) {
      if (line == nullptr || !visit_line(thread, task, site, use, *line, offset, size, done))
        fault(thread, HYB_FAULT_HEAP, site.position, static_cast<int64_t>(ShadowLine::bytes * sizeof(ShadowCell)));
    });
  }

  // The memory has a new owner.
  void forget(const void *address, size_t size) {
    each_line<false>(address, size, [](ShadowLine *line, uintptr_t offset, uintptr_t part, uintptr_t) {
      if (line == nullptr) return;
      line->lock();
      line->forget(offset, part);
      line->unlock();
    });
  }

private:
  template <bool adds, class Visit> HYB_INLINE void each_line(const void *address, size_t size, Visit visit) {
    for (uintptr_t done = 0, part = 0; done < size; done += part) {
      const uintptr_t at = reinterpret_cast<uintptr_t>(address) + done, offset = at % ShadowLine::bytes;
      part = size - done < ShadowLine::bytes - offset ? size - done : ShadowLine::bytes - offset;
      visit(lines_.template find<adds>(at >> ShadowLine::bits), offset, part, done);
    }
  }

  static uint32_t time_in(const uint32_t *place) {
    return place != nullptr ? __atomic_load_n(place, __ATOMIC_RELAXED) : 0;
  }

  // Barriers let one thread release on behalf of its block.
  static uint32_t group_of(const Thread &thread, uint32_t task) {
    return thread.fiber != nullptr ? task / thread.fiber->block->threads : task;
  }

  HYB_NOINLINE void release(const Thread &thread, const Task &task, const Site &site) {
    uint32_t *own = releases_.find<true>(group_of(thread, task.number));
    uint32_t *channel = channels_.find<true>(reinterpret_cast<uintptr_t>(site.address) / 4);
    if (own == nullptr || channel == nullptr) fault(thread, HYB_FAULT_HEAP, site.position, sizeof *own);
    const uint32_t time = tick();
    __atomic_store_n(own, time, __ATOMIC_RELAXED);
    for (uint32_t seen = time_in(channel); seen < time;)
      if (__atomic_compare_exchange_n(channel, &seen, time, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) break;
  }

  HYB_INLINE bool is_over(const Use &use) const {
    return use.time < __atomic_load_n(&start_, __ATOMIC_RELAXED);
  }

  HYB_INLINE bool precedes(const Thread &thread, const Use &use, const Task &task) {
    if (is_over(use) || use.task == task.number || (use.worker != 0 && use.worker == task.worker)) return true;
    if (use.time < task.heard && use.time < time_in(releases_.find<false>(group_of(thread, use.task)))) return true;
    if (thread.fiber == nullptr) return false;
    const uint32_t rank = use.task - (task.number - thread.fiber->rank);
    if (rank >= thread.fiber->block->threads) return false;
    return use.time < task.block_barrier ||
           (use.time < task.warp_barrier && rank / warp_size == thread.fiber->rank / warp_size);
  }

  // These give the use that this one races with, or null.
  HYB_INLINE const Use *read_cell(const Thread &thread, Task &task, const void *address, const Use &use,
                                  ShadowCell &cell) {
    if (!(cell.write.is_atomic && use.is_atomic) && !precedes(thread, cell.write, task)) {
      if (!cell.write.is_signal) return &cell.write;
      acquire(task, address);
    }
    if (precedes(thread, cell.reads[0], task))
      cell.reads[0] = use;
    else if (precedes(thread, cell.reads[1], task))
      cell.reads[1] = use;
    return nullptr;
  }

  HYB_INLINE const Use *write_cell(const Thread &thread, const Task &task, bool changes, Use use, ShadowCell &cell) {
    const bool is_next = precedes(thread, cell.write, task);
    // Tasks that all store one value agree on the result, whatever their order.
    if (!changes) {
      use.is_signal = 1;
      if (is_over(cell.write)) cell.write = use;
      if (!is_next) cell.write.is_signal = 1;
      return nullptr;
    }
    if (!is_next && !(cell.write.is_atomic && use.is_atomic)) return &cell.write;
    for (const Use &read : cell.reads)
      if (!use.is_signal && !(read.is_atomic && use.is_atomic) && !precedes(thread, read, task)) return &read;
    if (is_next) cell.write = use;
    return nullptr;
  }

  // It stores the value too, so that the next task to take the lock compares with that. False without memory.
  HYB_INLINE bool visit_line(const Thread &thread, Task &task, const Site &site, const Use &use, ShadowLine &line,
                             uintptr_t offset, uintptr_t size, uintptr_t done) {
    auto *memory = static_cast<uint8_t *>(const_cast<void *>(site.address)) + done;
    const uint8_t *value = site.value != nullptr ? static_cast<const uint8_t *>(site.value) + done : nullptr;
    line.lock();
    const bool fits = line.fit(offset, size);
    for (uintptr_t at = 0, step = line.cell_bytes(); fits && at < size; at += step) {
      ShadowCell &cell = line.cell_at(offset + at);
      const Use *other =
          (site.how & writes) == 0
              ? read_cell(thread, task, site.address, use, cell)
              : write_cell(thread, task, value == nullptr || memcmp(memory + at, value + at, step) != 0, use, cell);
      if (other == nullptr) continue;
      const Use earlier = *other;
      line.unlock();
      end_in_race(thread, site, earlier, other == &cell.write, use);
    }
    if (value != nullptr) memcpy(memory, value, size);
    line.unlock();
    return fits;
  }

  void add_use(Report &report, const Use &use, const char *stranger, int how) const {
    const HybContext &context = launch_.context;
    if (!loop_.is_running) {
      const uint64_t threads = volume(context.block);
      add_text(report, "thread ");
      add_index(report, index_at(use.task % threads, context.block), context.block);
      add_text(report, " of block ");
      add_index(report, index_at(use.task / threads, context.grid), context.grid);
    } else if (loop_.width == unnumbered) {
      add_text(report, "%s", stranger);
    } else if (loop_.width == one_index) {
      add_text(report, "iteration %lld", static_cast<long long>(loop_.first + use.task));
    } else {
      add_text(report, "iteration (%d, %d)", static_cast<int>(loop_.first + use.task % loop_.width),
               static_cast<int>(loop_.first_row + use.task / loop_.width));
    }
    add_text(report, " %s it ", verb_for(how | (use.is_atomic ? atomically : 0)));
    add_position(report, context, static_cast<int32_t>(use.position));
  }

  [[noreturn]] HYB_COLD void end_in_race(const Thread &thread, const Site &site, const Use &earlier, bool has_written,
                                         const Use &later) {
    Report report;
    if (site.index == unnamed_place)
      add_text(report, "A race inside a method of .NET");
    else
      add_text(report, "A race on %s", find_position(launch_.context, site.position)->method);
    if (site.index >= 0) add_text(report, "[%lld]", static_cast<long long>(site.index));
    add_text(report, ": ");
    add_use(report, earlier, "one iteration", has_written ? writes : reads);
    add_text(report, " and ");
    add_use(report, later, "another", site.how);
    record_hazard(hazard_, thread, site.position, report);
    throw ThreadExit{};
  }

  static constexpr int most_inputs = 8;

  const Launch &launch_;
  struct {
    uintptr_t start, size;
  } inputs_[most_inputs] = {};
  int input_count_ = 0;
  struct {
    bool is_running;
    int64_t first, first_row, width;
  } loop_{};
  uint32_t start_ = 1; // of the loop, or of the grid's round
  SparseTable<ShadowLine, 4> lines_;
  SparseTable<uint32_t, 4> releases_; // the time of each group's last
  SparseTable<uint32_t, 5> channels_; // likewise, for each address
  Hazard hazard_{};
  ShadowLine grid_lock_{};
  uint32_t grid_barriers_ = 0;
  uint64_t now_ = 1;
};

} // namespace machinery
} // namespace hyb

#endif

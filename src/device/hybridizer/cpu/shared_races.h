// cpu/shared_races.h: races in the shared memory of a block, and reads of what nothing wrote there.
// Two accesses are ordered if a barrier lies between them, or else if the clocks of clocks.h say so. Each byte
// remembers only two accesses of each kind, so a report is always a true race, but a race in a kernel with warp
// barriers or locks may go unseen.
#ifndef HYBRIDIZER_CPU_SHARED_RACES_H
#define HYBRIDIZER_CPU_SHARED_RACES_H

#include <hybridizer/cpu/clocks.h>
#include <hybridizer/cpu/global_races.h>
#include <hybridizer/cpu/groups.h>
#include <hybridizer/cpu/hazards.h>
#include <hybridizer/values.h>

namespace hyb::machinery {

struct Visit {
  uint32_t epoch; // 1 + the barriers that the block had passed; 0 for none
  uint32_t clock, rank;
  int32_t position;
};

// A kind of access is its `writes` and `atomically` bits, shifted down.
constexpr int visit_kinds = 4;

struct SharedByte {
  Visit visits[visit_kinds][2]; // the earliest that still matters, and the latest
  bool is_written;
};

struct SharedArray {
  SharedArray *next;
  uintptr_t start;
  size_t size, element_size;
  int32_t origin; // a position whose method is the array's name
  SharedByte *bytes;
};

class SharedRaces final : public Checker {
public:
  explicit SharedRaces(uint32_t threads) : clocks_(threads) {}

  ~SharedRaces() override {
    forget_arrays();
  }

  void enter(const Thread &thread) {
    if (!clocks_.has_memory()) fault(thread, HYB_FAULT_HEAP, -1, static_cast<int64_t>(clocks_.bytes()));
    if (memcmp(&thread.block, &block_, sizeof block_) != 0) {
      forget_arrays();
      memset(tasks_, 0, thread.fiber->block->threads * sizeof(Task));
      barrier_ = {};
    }
    block_ = thread.block;
  }

  void watch(const Thread &thread, const void *data, size_t length, size_t element_size, int32_t origin) {
    const auto start = reinterpret_cast<uintptr_t>(data);
    const size_t size = length * element_size;
    SharedArray **end = &arrays_;
    for (; *end != nullptr; end = &(*end)->next)
      if ((*end)->start == start && (*end)->size >= size) return;
    auto *bytes = static_cast<SharedByte *>(calloc(size + 1, sizeof(SharedByte)));
    if (bytes == nullptr) fault(thread, HYB_FAULT_HEAP, origin, static_cast<int64_t>(size * sizeof(SharedByte)));
    *end = new SharedArray{nullptr, start, size, element_size, origin, bytes};
  }

  // The thread's state for global memory, with what the barriers that it has passed have told it.
  Task &task_of(const Fiber &fiber, GlobalRaces &global) {
    const FiberBlock &block = *fiber.block;
    if (barrier_.passed != block.barriers_passed) {
      if (block.grid_barriers_passed != 0) global.pass_grid_barriers(block.grid_barriers_passed);
      barrier_ = {block.barriers_passed, global.tick(), heard_by(0, block.threads)};
    }
    Task &task = tasks_[fiber.rank];
    task.block_barrier = barrier_.time;
    if (task.heard < barrier_.heard) task.heard = barrier_.heard;
    return task;
  }

  // False if it is no shared memory. A struct has padding, so it counts as written if any byte is.
  HYB_NOINLINE bool touch(const Fiber &fiber, const Site &site, bool is_struct) {
    const auto &[address, whole_size, value, index, position, how] = site;
    size_t offset = 0, size = whole_size;
    const SharedArray *array = find(address, offset, size);
    if (array != nullptr) {
      const Visit visit{fiber.block->barriers_passed + 1, clocks_.known_to(fiber.rank, fiber.rank), fiber.rank,
                        position};
      const bool changes_nothing = value != nullptr && memcmp(address, value, size) == 0;
      size_t written = 0;
      for (size_t at = offset; at < offset + size; at++) {
        written += array->bytes[at].is_written;
        visit_byte(fiber, *array, at, how, changes_nothing, visit);
      }
      if ((how & reads) != 0 && (is_struct ? written == 0 : written < size) && unwritten_.array == nullptr)
        unwritten_ = {array, offset, visit};
    }
    if ((how & atomically) != 0) synchronise(fiber, how, address);
    return array != nullptr;
  }

  // For a function in a user's header, which may write what it is given.
  void lend(const void *address, size_t size) {
    size_t offset = 0;
    const SharedArray *array = find(address, offset, size);
    for (size_t at = offset; array != nullptr && at < offset + size; at++) array->bytes[at].is_written = true;
  }

  void fence(const Fiber &fiber) {
    fenced_in_[fiber.rank] = fiber.block->barriers_passed + 1;
  }

  // The first lane to go on joins the clocks of all, before any of them has run further.
  void sync_warp(Thread &thread, uint32_t mask, int32_t position, GlobalRaces &global) {
    const uint32_t rank = thread.fiber->rank, warp = rank / warp_size, own = 1U << rank % warp_size;
    meeting_[warp] |= own;
    hyb::sync_warp(thread, mask, position);
    if ((meeting_[warp] & own) == 0) return;
    const uint32_t members = (mask | own) & meeting_[warp];
    meeting_[warp] &= ~members;
    clocks_.meet(rank, members);
    const uint32_t first = warp * warp_size, time = global.tick(), heard = heard_by(first, warp_size);
    for (uint32_t rest = members; rest != 0; rest &= rest - 1) {
      tasks_[first + __builtin_ctz(rest)].warp_barrier = time;
      tasks_[first + __builtin_ctz(rest)].heard = heard;
    }
  }

  // A read of unwritten memory waits until now, because a later thread may yet write there: that is a race instead.
  bool settle(const FiberBlock &block) override {
    if (unwritten_.array == nullptr) return true;
    Report report;
    add_text(report, "Unwritten shared memory in ");
    add_block(report, block);
    add_text(report, ": ");
    add_visit(report, block, unwritten_.visit, "reads", unwritten_.array, unwritten_.offset);
    add_text(report, ", which no thread has written");
    record_hazard(fiber_at(block, unwritten_.visit.rank).thread, unwritten_.visit.position, report);
    return false;
  }

private:
  uint32_t heard_by(uint32_t first, uint32_t count) const {
    uint32_t heard = 0;
    for (uint32_t rank = first; rank < first + count; rank++)
      if (heard < tasks_[rank].heard) heard = tasks_[rank].heard;
    return heard;
  }

  void forget_arrays() {
    while (const SharedArray *array = arrays_) {
      arrays_ = array->next;
      free(array->bytes);
      delete array;
    }
  }

  // Also cuts `size` to what is inside the array.
  const SharedArray *find(const void *address, size_t &offset, size_t &size) const {
    for (const SharedArray *array = arrays_; array != nullptr; array = array->next) {
      offset = reinterpret_cast<uintptr_t>(address) - array->start;
      if (offset >= array->size) continue;
      if (size > array->size - offset) size = array->size - offset;
      return array;
    }
    return nullptr;
  }

  // An atomic that does not order accesses itself is still a signal when a fence comes before it.
  void synchronise(const Fiber &fiber, int how, const void *address) {
    const bool is_in_order = (how & in_order) != 0;
    if ((how & reads) != 0 && is_in_order) clocks_.acquire(fiber.rank, address);
    if ((how & writes) == 0 || (!is_in_order && fenced_in_[fiber.rank] != fiber.block->barriers_passed + 1)) return;
    clocks_.release(fiber.rank, address);
  }

  bool precedes(const Visit &earlier, const Visit &later) const {
    return earlier.epoch != later.epoch || earlier.clock <= clocks_.known_to(later.rank, earlier.rank);
  }

  // Threads that all store one value, as in `found[0] = true`, agree on the result whatever their order.
  void visit_byte(const Fiber &fiber, const SharedArray &array, size_t offset, int how, bool changes_nothing,
                  const Visit &visit) {
    SharedByte &byte = array.bytes[offset];
    for (int kind = 0; kind < visit_kinds; kind++) {
      const int other = kind << 1;
      if (((how | other) & writes) == 0 || (how & other & atomically) != 0 || (other == writes && changes_nothing))
        continue;
      for (const Visit &earlier : byte.visits[kind])
        if (!precedes(earlier, visit)) end_in_race(fiber, array, offset, earlier, other, visit, how);
    }
    Visit *kept = byte.visits[(how & (writes | atomically)) >> 1];
    kept[precedes(kept[0], visit) ? 0 : 1] = visit;
    if ((how & writes) != 0) byte.is_written = true;
  }

  static void add_visit(Report &report, const FiberBlock &block, const Visit &visit, const char *verb,
                        const SharedArray *array, size_t offset) {
    add_text(report, "thread ");
    add_thread(report, block, visit.rank);
    if (array != nullptr)
      add_text(report, " %s %s[%zu] ", verb, find_position(context_of(block), array->origin)->method,
               offset / array->element_size);
    else
      add_text(report, " %s it ", verb);
    add_position(report, context_of(block), visit.position);
  }

  [[noreturn]] HYB_COLD static void end_in_race(const Fiber &fiber, const SharedArray &array, size_t offset,
                                                const Visit &earlier, int earlier_how, const Visit &later, int how) {
    Report report;
    add_text(report, "A race on shared memory in ");
    add_block(report, *fiber.block);
    add_text(report, ": ");
    add_visit(report, *fiber.block, earlier, verb_for(earlier_how), &array, offset);
    add_text(report, " and ");
    add_visit(report, *fiber.block, later, verb_for(how), nullptr, 0);
    add_text(report, ", with no barrier between them");
    record_hazard(fiber.thread, later.position, report);
    throw ThreadExit{};
  }

  Clocks clocks_;
  Dim3 block_{};
  SharedArray *arrays_ = nullptr;
  uint32_t meeting_[most_warps] = {};               // the lanes in a warp barrier whose clocks are not joined yet
  uint32_t fenced_in_[most_warps * warp_size] = {}; // the epoch of each thread's last fence
  struct {
    const SharedArray *array;
    size_t offset;
    Visit visit;
  } unwritten_{};
  Task tasks_[most_warps * warp_size] = {};
  struct {
    uint32_t passed, time, heard;
  } barrier_{};
};

} // namespace hyb::machinery

#endif

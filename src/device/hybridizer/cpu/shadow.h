// cpu/shadow.h: the checking mode's record of who last used each piece of global memory.
#ifndef HYBRIDIZER_CPU_SHADOW_H
#define HYBRIDIZER_CPU_SHADOW_H

#include <hybridizer/cpu/thread.h>
#include <hybridizer/cpu/waiting.h>

namespace hyb::machinery {

// An item for each key, zeros at first. It takes memory only near the keys in use, and threads may share it.
template <class Item, int Levels> class SparseTable {
public:
  SparseTable() = default;
  SparseTable(const SparseTable &) = delete;

  ~SparseTable() {
    destroy(root_, Levels);
  }

  // Null if no key near it was ever added, or if there is no memory to add it.
  template <bool adds> HYB_INLINE Item *find(uint64_t key) {
    void **place = &root_;
    for (int level = Levels - 1;; level--) {
      void *node = __atomic_load_n(place, __ATOMIC_ACQUIRE);
      if (node == nullptr && adds) node = add_node(place, level == 0 ? sizeof(Item) : sizeof node);
      if (node == nullptr) return nullptr;
      const uint64_t digit = key >> level * digit_bits & (width - 1);
      if (level == 0) return static_cast<Item *>(node) + digit;
      place = static_cast<void **>(node) + digit;
    }
  }

private:
  static constexpr int digit_bits = 10;
  static constexpr uint64_t width = 1 << digit_bits;

  HYB_NOINLINE static void *add_node(void **place, size_t item_size) {
    void *node = calloc(width, item_size), *other = nullptr;
    if (__atomic_compare_exchange_n(place, &other, node, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) return node;
    free(node);
    return other;
  }

  static void destroy(void *node, int levels) {
    for (uint64_t digit = 0; node != nullptr && digit < width; digit++) {
      if (levels > 1)
        destroy(static_cast<void **>(node)[digit], levels - 1);
      else
        static_cast<Item *>(node)[digit].~Item();
    }
    free(node);
  }

  void *root_ = nullptr;
};

// One access by an iteration or a thread.
struct Use {
  uint32_t task, time; // a time of 0 stands for no access
  uint32_t position : 21;
  uint32_t worker : 9; // not 0 if the task uses what belongs to its worker, such as a ThreadLocal's value
  uint32_t is_atomic : 1;
  uint32_t is_signal : 1; // a write that others may read at any time
};

struct ShadowCell {
  Use write, reads[2];
};

// The cells of 256 bytes. They are as large as the accesses so far allow.
class ShadowLine {
public:
  static constexpr int bits = 8;
  static constexpr uintptr_t bytes = 1 << bits;

  ~ShadowLine() {
    free(cells_);
  }

  HYB_INLINE void lock() {
    constexpr int patient_rounds = 64;
    for (int round = 0; __atomic_exchange_n(&is_locked_, 1, __ATOMIC_ACQUIRE) != 0;)
      while (__atomic_load_n(&is_locked_, __ATOMIC_RELAXED) != 0) round++ < patient_rounds ? spin() : yield_processor();
  }

  HYB_INLINE void unlock() {
    __atomic_store_n(&is_locked_, 0, __ATOMIC_RELEASE);
  }

  // Makes whole cells of these bytes. False if there is no memory.
  HYB_INLINE bool fit(uintptr_t offset, uintptr_t size) {
    constexpr uint32_t largest_cell = 8;
    const int shift = __builtin_ctz(static_cast<uint32_t>(offset | size) | largest_cell);
    return (cells_ != nullptr && shift >= shift_) || split(shift);
  }

  HYB_INLINE uintptr_t cell_bytes() const {
    return uintptr_t{1} << shift_;
  }

  HYB_INLINE ShadowCell &cell_at(uintptr_t offset) const {
    return cells_[offset >> shift_];
  }

  void forget(uintptr_t offset, uintptr_t size) const {
    for (uintptr_t at = offset; cells_ != nullptr && at < offset + size; at += cell_bytes()) cell_at(at) = {};
  }

private:
  HYB_NOINLINE bool split(int shift) {
    auto *cells = static_cast<ShadowCell *>(calloc(bytes >> shift, sizeof(ShadowCell)));
    if (cells == nullptr) return false;
    for (uintptr_t i = 0; cells_ != nullptr && i < bytes >> shift; i++) cells[i] = cell_at(i << shift);
    free(cells_);
    cells_ = cells;
    shift_ = shift;
    return true;
  }

  ShadowCell *cells_;
  uint32_t is_locked_;
  int32_t shift_;
};

} // namespace hyb::machinery

#endif

// cuda/gathered.h: how a thread that faults hands on the atomic operations that the views of totals.h have put off.
// Where a loop cannot fault, nothing reads these notes, and the compiler drops them.
#ifndef HYBRIDIZER_CUDA_GATHERED_H
#define HYBRIDIZER_CUDA_GATHERED_H

#include <hybridizer/cuda/workarounds.h>

namespace hyb::machinery {

enum class Gather : uint8_t { None, Sum, And, Or };

// The note on one view. A list of them ends with Gather::None.
struct Gathered {
  void *target;
  void *copies; // of bins, in shared memory; null for a total
  union {
    uint32_t narrow;
    uint64_t wide;
  } own; // the thread's part of a total
  int32_t places;
  uint8_t shift; // from a place among the copies to its bin
  bool is_wide;
  Gather operation;
};

// Other threads of the block may still be at work on the bins, or be doing the same.
template <class Word> HYB_INLINE void hand_on_words(const Gathered &note, Word own) {
  const Word neutral = note.operation == Gather::And ? ~Word{0} : 0;
#pragma unroll 1
  for (int32_t place = 0; place < note.places; place++) {
    const Word value = note.copies != nullptr ? atomicExch(static_cast<Word *>(note.copies) + place, neutral) : own;
    if (value == neutral) continue;
    Word *const target = per_lane(static_cast<Word *>(note.target) + (place >> note.shift));
    if (note.operation == Gather::Sum) atomicAdd(target, value);
    if (note.operation == Gather::And) atomicAnd(target, value);
    if (note.operation == Gather::Or) atomicOr(target, value);
  }
}

HYB_INLINE void hand_on(const Gathered &note) {
  if (note.is_wide)
    hand_on_words<unsigned long long>(note, note.own.wide);
  else
    hand_on_words<unsigned>(note, note.own.narrow);
}

HYB_NOINLINE inline void hand_on_all(const Gathered *notes) {
  for (; notes->operation != Gather::None; notes++) hand_on(*notes);
}

} // namespace hyb::machinery

#endif

// cuda/gathered.h: how a thread that faults hands on the atomic operations that the views of totals.h have put off.
// Where a loop cannot fault, nothing reads these notes, and the compiler drops them.
#ifndef HYBRIDIZER_CUDA_GATHERED_H
#define HYBRIDIZER_CUDA_GATHERED_H

#include <hybridizer/cuda/workarounds.h>

namespace hyb::machinery {

// The note on one view. A list of them ends with a null `hand_on`.
struct Gathered {
  void (*hand_on)(const Gathered &note);
  void *target;
  void *copies; // of bins, in shared memory; null for a total
  int32_t places;
  int32_t shift; // from a place among the copies to its bin
  union {
    uint32_t narrow;
    uint64_t wide;
    float single;
    double precise;
  } own; // the thread's part of a total
};

HYB_NOINLINE inline void hand_on_all(const Gathered *notes) {
  for (; notes->hand_on != nullptr; notes++) notes->hand_on(*notes);
}

} // namespace hyb::machinery

#endif

// call.h: how the benchmarks call hand-written code. Each function takes a Call and returns a cudaError_t, or 0.
// One that is written for other sizes returns cudaErrorNotSupported.
#ifndef BENCH_CALL_H
#define BENCH_CALL_H

struct Address {
  void *value;

  template <class T> operator T *() const {
    return static_cast<T *>(value);
  }
};

// As in harness/Handwritten.cs. The numbers and the arrays are in the order that the workload gives them.
struct Call {
  int size;
  int numbers[3];
  Address stream;
  // At first null, and the same in each call on these arrays.
  void **state;
  Address arrays[10];

  Address operator[](int index) const {
    return arrays[index];
  }

  // The pointer that `make` gave in the first call, which is not timed.
  template <class Make> auto once(Make make) const {
    if (!*state) *state = make();
    return static_cast<decltype(make())>(*state);
  }
};

#endif

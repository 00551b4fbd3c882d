// call.h: how the benchmarks call hand-written code. Each function takes a Call and returns a cudaError_t, or 0.
#ifndef BENCH_CALL_H
#define BENCH_CALL_H

struct Address {
  void *value;

  template <class T> operator T *() const {
    return static_cast<T *>(value);
  }
};

// As in harness/Handwritten.cs. The arrays are in the order of the C# kernel's parameters.
struct Call {
  int size;
  Address stream;
  Address arrays[8];

  Address operator[](int index) const {
    return arrays[index];
  }
};

#endif

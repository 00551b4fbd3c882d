// pointers.cuh: what a jagged array or an array of objects is on the GPU.
#ifndef BENCH_POINTERS_CUH
#define BENCH_POINTERS_CUH

#include "launch.cuh"

template <class T> __global__ void point_at(int count, int step, T *first, T **pointers) {
  const int i = global_x();
  if (i < count) pointers[i] = first + size_t(i) * step;
}

// Stores the address of every `step`th element, for the call's size.
template <class T> T **point_into(T **pointers, T *first, int step, const Call &call) {
  launch(point_at<T>, each(call.size), call, call.size, step, first, pointers);
  return pointers;
}

#endif

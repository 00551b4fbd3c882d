// streaming.cpp: the streaming workloads as OpenMP loops.
#include "call.h"

template <class T> static int add(int count, T *__restrict a, const T *__restrict b) {
#pragma omp parallel for simd schedule(static)
  for (int i = 0; i < count; i++) a[i] += b[i];
  return 0;
}

extern "C" int add_double(Call call) {
  return add<double>(call.size, call[0], call[1]);
}

extern "C" int add_float(Call call) {
  return add<float>(call.size, call[0], call[1]);
}

extern "C" int add_byte(Call call) {
  return add<unsigned char>(call.size, call[0], call[1]);
}

#ifdef __CUDACC__
__device__
#endif
    inline int
    triple(int value) {
  return 3 * value;
}

// CUDA has no atomicMax for float, so headers bring their own.
__device__ inline float atomicMax(float *address, float value) {
  int *bits = reinterpret_cast<int *>(address);
  for (int seen = *bits;;) {
    if (__int_as_float(seen) >= value) return __int_as_float(seen);
    const int before = atomicCAS(bits, seen, __float_as_int(value));
    if (before == seen) return __int_as_float(seen);
    seen = before;
  }
}

__device__ inline float4 mirror(float4 value, float4 *sum) {
  sum->x += value.x + value.y + value.z + value.w;
  return make_float4(value.w, value.z, value.y, value.x);
}

// The macro comes from --jit-compil-options.
#ifdef FACTOR
extern "C" int exported_by_the_user() {
  return FACTOR;
}
#endif

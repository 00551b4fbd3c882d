#ifdef __CUDACC__
__device__
#endif
    inline int
    triple(int value) {
  return FACTOR * value;
}

extern "C" DLL_PUBLIC int exported_by_the_user() {
  return FACTOR;
}

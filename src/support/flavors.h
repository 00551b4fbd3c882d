/* flavors.h: the kinds of satellite. */
#ifndef HYBRIDIZER_FLAVORS_H
#define HYBRIDIZER_FLAVORS_H

#include <stdbool.h>

#define FLAVOR_NAMES "CUDA OMP AVX AVX2 AVX512"

/* Members of the enum HybridizerFlavor, which has no AVX2. */
enum { FLAVOR_NUMBER_CUDA = 1, FLAVOR_NUMBER_OMP = 2, FLAVOR_NUMBER_AVX = 3, FLAVOR_NUMBER_AVX512 = 11 };

typedef struct {
  const char *name;
  const char *family; /* its member of that enum */
  int number;         /* the value of that member */
  bool is_gpu;
  int vector_bytes;             /* of a SIMD flavor; otherwise 0 */
  const char *instruction_sets; /* flags for the C++ compiler, apart by spaces */
} Flavor;

/* The name may be in any case. Null if there is no such flavor. */
const Flavor *flavor_find(const char *name);

#endif

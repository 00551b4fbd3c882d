/* library_tables_test.c: holds the runtime's own declarations of cuBLAS and cuFFT against their headers. */
#include "libraries/tables.h"

#include <cublas_v2.h>
#include <cufft.h>

#define SAME_TYPE(name, ...)                                                                                           \
  _Static_assert(__builtin_types_compatible_p(__typeof__(&(name)), unsigned (*)(__VA_ARGS__)), #name);
CUBLAS_FUNCTIONS(SAME_TYPE)
CUFFT_FUNCTIONS(SAME_TYPE)

#define SAME_VALUE(name, value) _Static_assert((name) == (value), #name);
CUBLAS_CONSTANTS(SAME_VALUE)
CUFFT_CONSTANTS(SAME_VALUE)

int main(void) {
  return FFT_FORWARD != CUFFT_FORWARD || FFT_INVERSE != CUFFT_INVERSE;
}

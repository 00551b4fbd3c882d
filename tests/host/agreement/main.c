/* Prints what Program.cs does. */
#include <inttypes.h>
#include <stdio.h>

#include "kernels_kernels.h"

int main(void) {
  if (!kernels_flavor()) return puts(kernels_message()) < 0;
  puts(kernels_flavor());

  int64_t words[3] = {0}, misaligned = -1;
  uint8_t *bytes = (uint8_t *)words;
  if (kernels_Overlap(bytes + 14, 6, bytes + 3, 9, words + 1, 1, bytes, 3, &misaligned, NULL)) puts(kernels_message());
  printf("%" PRIx64 " %" PRIx64 " %" PRIx64 ", misaligned by %" PRId64 "\n", words[0], words[1], words[2], misaligned);

  int32_t whole[4] = {0};
  int64_t distance = -1;
  if (kernels_Distance(whole, 4, whole + 3, 0, &distance, NULL)) puts(kernels_message());
  printf("distance %" PRId64 "\n", distance);

  for (int kind = 0; kind <= 8; kind++) {
    int32_t values[2] = {0};
    if (kernels_Fault(kind, values, 2, NULL) == HYBRIDIZER_FAULTED) puts(kernels_message());
  }
  return 0;
}

#include <stdio.h>

#include "blur_kernels.h"

int main(void) {
  float pixels[] = {2, 6};
  if (blur_Run(pixels, 2, NULL) != HYBRIDIZER_OK) return puts(blur_message()), 1;
  printf("tool %g\n", pixels[0]);
  return 0;
}

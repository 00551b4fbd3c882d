/* image.h: what the double runs in place of a fat binary. */
#ifndef TESTS_RUNTIME_CUDA_DOUBLE_IMAGE_H
#define TESTS_RUNTIME_CUDA_DOUBLE_IMAGE_H

/* The image is this text, and then the path of a CPU satellite. */
#define CUDA_DOUBLE_IMAGE "CPU code in "

#endif

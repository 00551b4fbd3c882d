// bins_size.h: CUDA's shared memory for a loop's histograms. The transcoder reads this too, to guard the loop.
#ifndef HYBRIDIZER_BINS_SIZE_H
#define HYBRIDIZER_BINS_SIZE_H

// Shared evenly among the bins of a loop, in a number of shares that is a power of two.
#define HYB_BINS_BYTES 32768

#endif

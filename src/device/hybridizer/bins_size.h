// bins_size.h: CUDA's shared memory for a loop's histograms and tiles. The transcoder and the runtime read this too.
#ifndef HYBRIDIZER_BINS_SIZE_H
#define HYBRIDIZER_BINS_SIZE_H

// What a block has, unless the runtime can work out their size: see runtime/launch/bins.h.
#define HYB_BINS_BYTES 32768
// A histogram that does not fit has its first bins there, if it is no more than this many times too large.
#define HYB_BINS_EXCESS 4
// What a warp's tile holds of each iteration of an all-pairs loop.
#define HYB_WARP_TILE_ROW_BYTES 40

#endif

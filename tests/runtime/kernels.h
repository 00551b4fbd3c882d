/* kernels.h: the hand-written kernels of the test satellites, as the kernels, their manifest and the tests see them. */
#ifndef TESTS_RUNTIME_KERNELS_H
#define TESTS_RUNTIME_KERNELS_H

#include <hybridizer/manifest.h>
#include <stdint.h>

/* Every kernel takes these, and gives them its own meanings. */
typedef struct {
  HybArray first;
  HybArray second;
  int64_t from;
  int64_t to;
  int32_t count;
  int32_t choice;
} TestArguments;

/* Where a kernel waits for the host. */
typedef struct {
  volatile int32_t is_reached, is_open;
} TestGate;

#define TEST_BLOCK_NEEDS (HYB_NEEDS_BARRIERS | HYB_NEEDS_SHARED)

/*  name, mode, needs */
#define TEST_KERNELS(X)                                                                                                \
  X(add, FLAT, 0)                                                                                                      \
  X(bounded_add, FLAT, 0)                                                                                              \
  X(count_32, FLAT, 0)                                                                                                 \
  X(count_64, FLAT, 0)                                                                                                 \
  X(count_2d, FLAT, HYB_NEEDS_TWO_DIMENSIONS)                                                                          \
  X(count_grid, BLOCKS, 0)                                                                                             \
  X(count_grid_2d, BLOCKS, HYB_NEEDS_TWO_DIMENSIONS)                                                                   \
  X(count_staged_2d, STAGED, HYB_NEEDS_TWO_DIMENSIONS)                                                                 \
  X(count_threads, BLOCKS, 0)                                                                                          \
  X(follow_statics, SINGLE, 0)                                                                                         \
  X(rotate, STAGED, 0)                                                                                                 \
  X(give_way, STAGED, 0)                                                                                               \
  X(large_capture, STAGED, 0)                                                                                          \
  X(staged_rows, STAGED, HYB_NEEDS_HEAP)                                                                               \
  X(reduce, BLOCKS, TEST_BLOCK_NEEDS)                                                                                  \
  X(reverse_survivors, BLOCKS, TEST_BLOCK_NEEDS)                                                                       \
  X(private_shared, BLOCKS, HYB_NEEDS_SHARED)                                                                          \
  X(wait_for_faulting, BLOCKS, TEST_BLOCK_NEEDS)                                                                       \
  X(scratch, FLAT, HYB_NEEDS_HEAP)                                                                                     \
  X(block_scratch, BLOCKS, HYB_NEEDS_HEAP | HYB_NEEDS_BARRIERS)                                                        \
  X(recurse_single, SINGLE, HYB_NEEDS_STACK)                                                                           \
  X(recurse_flat, FLAT, HYB_NEEDS_STACK)                                                                               \
  X(recurse_staged, STAGED, HYB_NEEDS_STACK)                                                                           \
  X(recurse_blocks, BLOCKS, HYB_NEEDS_STACK | HYB_NEEDS_BARRIERS)                                                      \
  X(step_bytes, SINGLE, 0)                                                                                             \
  X(wait_at_gate, SINGLE, 0)                                                                                           \
  X(print, FLAT, HYB_NEEDS_OUTPUT)

#define TEST_SLICED (HYB_ACCESS_SLICED | HYB_ACCESS_READ)
#define TEST_FILLED (HYB_ACCESS_SLICED | HYB_ACCESS_FILLED | HYB_ACCESS_WRITTEN)
#define TEST_ANY_ACCESS (HYB_ACCESS_READ | HYB_ACCESS_WRITTEN)

/*  Flat kernels whose loop the manifest describes: name, needs, steps, width, then the type and access of each array */
#define TEST_LOOP_KERNELS(X)                                                                                           \
  X(loop_add, 0, range_steps, 2, DOUBLES, TEST_SLICED | HYB_ACCESS_WRITTEN, DOUBLES, TEST_SLICED)                      \
  X(loop_widen, 0, range_steps, 4, DOUBLES, TEST_FILLED, INTS, TEST_SLICED)                                            \
  X(loop_reverse, 0, range_steps, 1, DOUBLES, TEST_FILLED, DOUBLES, HYB_ACCESS_READ)                                   \
  X(loop_histogram, 0, range_steps, 0, INTS, TEST_ANY_ACCESS, INTS, TEST_SLICED)                                       \
  X(loop_2d, HYB_NEEDS_TWO_DIMENSIONS, rectangle_steps, 1, INTS, TEST_ANY_ACCESS, INTS, 0)                             \
  X(loop_heap, HYB_NEEDS_HEAP, range_steps, 1, DOUBLES, TEST_FILLED, INTS, 0)                                          \
  X(loop_resident, 0, resident_steps, 1, INTS, TEST_ANY_ACCESS, INTS, HYB_ACCESS_READ)

#define TEST_KERNEL_NUMBER(name, ...) KERNEL_##name,
typedef enum { TEST_KERNELS(TEST_KERNEL_NUMBER) TEST_LOOP_KERNELS(TEST_KERNEL_NUMBER) KERNEL_COUNT } TestKernel;

/* Only the satellite for the double has it: see cuda-double/satellite_extras.c. */
enum { KERNEL_read_table = KERNEL_COUNT, TEST_TABLE_LENGTH = 4 };

/* The positions that faults report. */
enum { AT_INDEX, AT_SHARED, AT_HEAP, AT_STACK, AT_THROW };

#define TEST_MVID "0a1b2c3d-0000-4000-8000-123456789abc"
#define TEST_RECORD_BYTES 24

#endif

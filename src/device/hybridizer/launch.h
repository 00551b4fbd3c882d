/* launch.h: what the runtime hands to a kernel. Compiled as C by the runtime and as C++ into satellites, so a change
 * here needs a new HYB_MANIFEST_VERSION.
 * A CUDA kernel takes a HybContext and its block of arguments by value; a CPU kernel is a HybCpuKernel. */
#ifndef HYBRIDIZER_LAUNCH_H
#define HYBRIDIZER_LAUNCH_H

#include <hybridizer/fault.h>
#include <hybridizer/manifest.h>
#include <stdint.h>

/* The threads in each block of a staged CUDA kernel. */
#define HYB_STAGE_THREADS 256
/* The queue of its loops. A place holds 4 KiB of captures, the loop's bounds and a header. */
#define HYB_QUEUED_STAGES 4
#define HYB_STAGE_BYTES (4096 + 256)
/* Copies of HybLaunchState.blocks_finished follow, each in a cache line of its own. */
#define HYB_COUNTER_COPIES 8
#define HYB_COUNTER_BYTES 256
#define HYB_QUEUE_BYTES (HYB_QUEUED_STAGES * HYB_STAGE_BYTES + HYB_COUNTER_COPIES * HYB_COUNTER_BYTES)
/* What it keeps while it gives way to a display: of the method, and of each thread's heap. */
#define HYB_FRAME_BYTES 65536
#define HYB_PARKED_HEAP_BYTES 80
/* The end of the frame, where a loop leaves numbers for the method. */
#define HYB_RESULT_BYTES 64

/* Where it is not known what a GPU's threads allocate, no more take part than can have this much of the heap each. */
#define HYB_HEAP_BYTES_PER_THREAD 32768

/* A piece of a CPU launch's heap, from malloc. Its bytes follow. */
typedef struct HybHeapBlock {
  struct HybHeapBlock *next;
  uint64_t size;
} HybHeapBlock;

/* Counters that the threads of a launch share. They are in device memory and start as zeros. */
typedef struct {
  uint64_t heap_used;
  uint64_t output_used;      /* counts refused records too, so it is above output_size once the log is full */
  uint64_t output_end;       /* of the last whole record, once the log is full */
  uint32_t faulted;          /* the thread that sets it writes the HybFault */
  uint32_t stage;            /* counts the grid barriers passed */
  uint32_t blocks_finished;  /* with all loops of a staged kernel so far, or waiting at the grid barrier */
  uint32_t blocks_awaited;   /* what that will be when the queued loops have run */
  HybHeapBlock *heap_blocks; /* CPU: for the runtime to free */
  uintptr_t entries;         /* the root of the trie in locks.h */
  uint64_t serial_numbers;
  void *nursery; /* of the parallel loop that is running, or null: see memory.h */
  int64_t first_clock_reading;
  uint64_t signals; /* CUDA: what a thread last read of them, and when: see stopping.h */
} HybLaunchState;

/* The stack of a fiber. The record lies just above the stack's top, 64-aligned. */
typedef struct HybStack {
  struct HybStack *next;
  uintptr_t limit; /* below it there is only room to report a fault */
} HybStack;

/* What the host knows of the originals of HybEntryPoint.polls, while the kernel runs. */
typedef enum { HYB_WATCH_UNCHANGED, HYB_WATCH_BLIND, HYB_WATCH_CHANGED } HybWatch;

/* Where a kernel is to stop. The host goes on to the next level only if it has not, so the least is left half done. */
typedef enum {
  HYB_STOP_NOT,
  HYB_STOP_BETWEEN_LOOPS, /* the parallel ones */
  HYB_STOP_BETWEEN_ITERATIONS,
  HYB_STOP_IN_LOOPS, /* the user's, and waits */
  HYB_STOP_ANYWHERE,
} HybStop;

#define HYB_MOST_TOKENS 4092

/* What the host tells a kernel while it runs. What it stores only rises. */
typedef struct HybSignals {
  uint8_t stop; /* HybStop */
  uint8_t any_cancelled;
  uint16_t thrown;                    /* by the kernel: 1 + the number of the last source for which it has thrown */
  uint8_t cancelled[HYB_MOST_TOKENS]; /* by the number of a CancellationTokenSource */
} HybSignals;

/* Of a CPU loop's numbers. An empty one says that this thread is done. */
typedef struct {
  uint64_t begin, end;
} HybRange;
typedef struct HybShare HybShare;
/* Takes ranges until it is done, or has faulted. No two threads of a loop are the same `worker` at the same time. */
typedef void (*HybLoopWork)(const void *argument, int32_t worker, HybShare *share);

/* What CPU kernels need from the operating system and the runtime. */
typedef struct {
  HybStack *(*acquire_stacks)(int32_t count); /* a list; may wait for other blocks to end; null without memory */
  void (*release_stacks)(HybStack *stacks);
  uintptr_t (*stack_limit)(void);          /* as HybStack.limit, for the calling thread's own stack */
  uint8_t *(*shared_memory)(int32_t size); /* the calling thread's; null without memory */
  const HybPosition *(*find_position)(const HybManifest *manifest, int32_t position); /* null if it is not listed */
  uint8_t *(*gang_memory)(int64_t size);                                              /* as shared_memory */
  double (*milliseconds)(void);
  int32_t (*worker_count)(void);
  int32_t (*current_worker)(void);
  /* Runs `work` on this thread, as worker 0, and on those that are free to help, until the numbers below `count`, which
   * is not 0, are done. */
  void (*spread)(uint64_t count, HybLoopWork work, const void *argument);
  HybRange (*take_range)(HybShare *share);
} HybHostServices;

typedef struct {
  HybFault *fault; /* on CUDA, mapped host memory: a clean launch copies nothing back */
  HybLaunchState *state;
  void *statics;
  void *stages;  /* CUDA: HYB_QUEUE_BYTES, zeros at each start, and then HYB_FRAME_BYTES, zeros at the first */
  uint8_t *heap; /* if null, a CPU kernel takes up to heap_size bytes from malloc */
  uint64_t heap_size;
  uint8_t *output;
  uint64_t output_size;
  const HybHostServices *services;
  /* CPU: as the runtime has read it. Its records may be longer than the satellite knows, so only a service indexes
   * them. */
  const HybManifest *manifest;
  const int32_t *watch; /* a HybWatch, on CUDA in mapped host memory; null stands for HYB_WATCH_BLIND */
  int32_t grid[3];
  int32_t block[3];
  int32_t shared_bytes;
  int32_t stack_bytes;       /* CUDA: how deep recursion may go below the kernel's own frame */
  int32_t grid_sync;         /* all blocks run at once, and `state` starts as zeros */
  uint32_t constants_placed; /* CUDA: bit i says that the copy of HybManifest.constant_arrays[i] is right */
  /* CUDA, flat kernels with a one-dimensional HybLoop: unless both are 0, the launch runs only these of its indices. */
  int32_t window_from, window_to;
  /* CUDA, staged kernels. Unless the slice is 0, the kernel may end after that time, and say where it is to go on. */
  uint32_t slice_nanoseconds;
  int32_t resume_point;       /* what it said last, or 0 at its first start */
  int32_t *next_resume_point; /* in mapped host memory, and 0 at each start; null in other kernels */
  void *parked_heaps;         /* HYB_PARKED_HEAP_BYTES for each thread, if it has a heap and a slice */
  int32_t may_speculate;      /* see HYB_TRAIT_SPECULATES */
  int32_t has_signals;
  HybSignals *signals; /* on CUDA in mapped host memory. If it has none, zeros that only a CPU can read */
} HybContext;

typedef void (*HybCpuKernel)(const HybContext *context, const void *arguments);

#endif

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
/* 4 KiB of captures, and the loop's bounds. */
#define HYB_STAGE_CLOSURE_BYTES (4096 + 64)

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
  uint32_t stage;            /* counts the loops that the master has published, or the grid barriers passed */
  uint32_t stages_over;      /* the master has returned */
  uint32_t blocks_finished;  /* with the current loop, or waiting at the grid barrier */
  HybHeapBlock *heap_blocks; /* CPU: for the runtime to free */
  /* CPU: as the runtime has read it. Its records may be longer than the satellite knows, so only a service indexes
   * them. */
  const HybManifest *manifest;
} HybLaunchState;

/* The stack of a fiber. The record lies just above the stack's top, 64-aligned. */
typedef struct HybStack {
  struct HybStack *next;
  uintptr_t limit; /* below it there is only room to report a fault */
} HybStack;

/* What the host knows of the originals of HybEntryPoint.polls, while the kernel runs. */
typedef enum { HYB_WATCH_UNCHANGED, HYB_WATCH_BLIND, HYB_WATCH_CHANGED } HybWatch;

/* What CPU kernels need from the operating system and the runtime. */
typedef struct {
  HybStack *(*acquire_stacks)(int32_t count); /* a list; may wait for other blocks to end; null without memory */
  void (*release_stacks)(HybStack *stacks);
  uintptr_t (*stack_limit)(void);          /* as HybStack.limit, for the calling thread's own stack */
  uint8_t *(*shared_memory)(int32_t size); /* the calling thread's; null without memory */
  const HybPosition *(*find_position)(const HybManifest *manifest, int32_t position); /* null if it is not listed */
} HybHostServices;

typedef struct {
  HybFault *fault; /* on CUDA, mapped host memory: a clean launch copies nothing back */
  HybLaunchState *state;
  void *statics;
  void *stage;   /* CUDA: 16 bytes for the number of a loop, and then HYB_STAGE_CLOSURE_BYTES */
  uint8_t *heap; /* if null, a CPU kernel takes up to heap_size bytes from malloc */
  uint64_t heap_size;
  uint8_t *output;
  uint64_t output_size;
  const HybHostServices *services;
  const int32_t *watch; /* a HybWatch, on CUDA in mapped host memory; null stands for HYB_WATCH_BLIND */
  int32_t grid[3];
  int32_t block[3];
  int32_t shared_bytes;
  int32_t stack_bytes;       /* CUDA: how deep recursion may go below the kernel's own frame */
  int32_t grid_sync;         /* all blocks run at once, and `state` starts as zeros */
  uint32_t constants_placed; /* CUDA: bit i says that the copy of HybManifest.constant_arrays[i] is right */
  /* CUDA, flat kernels with a one-dimensional HybLoop: unless both are 0, the launch runs only these of its indices. */
  int32_t window_from, window_to;
} HybContext;

typedef void (*HybCpuKernel)(const HybContext *context, const void *arguments);

#endif

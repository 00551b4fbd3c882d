// launch.cuh: the shapes, launches and memory that all hand-written CUDA uses.
#ifndef BENCH_LAUNCH_CUH
#define BENCH_LAUNCH_CUH

#include "call.h"

constexpr int warp_lanes = 32, block_threads = 256;
constexpr unsigned all_lanes = ~0U;

struct Shape {
  dim3 grid, block;
  size_t shared_bytes = 0;
};

inline int multiprocessors() {
  static const int count = [] {
    int value = 0;
    cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0);
    return value;
  }();
  return count;
}

inline int blocks_for(int count, int per_block) {
  return (count + per_block - 1) / per_block;
}

// A thread for each of `count` iterations.
inline Shape each(int count, int per_block = block_threads) {
  return {dim3(blocks_for(count, per_block)), dim3(per_block)};
}

// A loop over rows has few iterations, and small blocks reach more multiprocessors.
inline Shape each_row(int rows) {
  return each(rows, 64);
}

inline Shape each_point(int width, int height) {
  const dim3 block(warp_lanes, block_threads / warp_lanes);
  return {dim3(blocks_for(width, block.x), blocks_for(height, block.y)), block};
}

// As many threads as the GPU holds at once, for a grid-stride loop.
inline Shape whole_gpu() {
  return {dim3(8 * multiprocessors()), dim3(block_threads)};
}

template <class... Parameters, class... Arguments>
int launch(void (*kernel)(Parameters...), Shape shape, const Call &call, Arguments... arguments) {
  kernel<<<shape.grid, shape.block, shape.shared_bytes, call.stream>>>(arguments...);
  return cudaGetLastError();
}

__device__ inline int global_x() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int global_y() {
  return blockIdx.y * blockDim.y + threadIdx.y;
}

__device__ inline unsigned grid_threads() {
  return gridDim.x * block_threads;
}

// Every lane gets the result.
template <class T, class Combine> __device__ T across_warp(T value, Combine combine) {
#pragma unroll
  for (int distance = warp_lanes / 2; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(all_lanes, value, distance));
  return value;
}

// The same for a block of this many threads.
template <int Threads, class T, class Combine> __device__ T across_block(T value, Combine combine) {
  constexpr int warps = Threads / warp_lanes;
  __shared__ T partial[warps];
  value = across_warp(value, combine);
  if (threadIdx.x % warp_lanes == 0) partial[threadIdx.x / warp_lanes] = value;
  __syncthreads();
  value = partial[0];
#pragma unroll
  for (int warp = 1; warp < warps; warp++) value = combine(value, partial[warp]);
  __syncthreads();
  return value;
}

struct Plus {
  template <class T> __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

// Zeros on the GPU. Rivals make their memory once, and keep it until the process ends.
template <class T> T *allocate(size_t count) {
  T *memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  cudaMemset(memory, 0, count * sizeof(T));
  cudaDeviceSynchronize();
  return memory;
}

template <class T> void copy(T *to, const void *from, size_t count, const Call &call) {
  cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDeviceToDevice, call.stream);
}

// A graph of all that `queue` puts into the call's stream.
template <class Queue> cudaGraphExec_t capture(const Call &call, Queue queue) {
  cudaStreamBeginCapture(call.stream, cudaStreamCaptureModeRelaxed);
  queue();
  cudaGraph_t graph = nullptr;
  cudaStreamEndCapture(call.stream, &graph);
  cudaGraphExec_t ready = nullptr;
  cudaGraphInstantiate(&ready, graph, 0);
  cudaGraphDestroy(graph);
  return ready;
}

// Launches that graph, which the first call captures.
template <class Queue> int replay(const Call &call, Queue queue) {
  return cudaGraphLaunch(call.once([&] { return capture(call, queue); }), call.stream);
}

// The same for a `queue` that takes scratch memory, which cannot be made during a capture.
template <class T, class Queue> int replay(const Call &call, size_t scratch_count, Queue queue) {
  const auto make = [&] {
    T *scratch = allocate<T>(scratch_count);
    return capture(call, [&] { queue(scratch); });
  };
  return cudaGraphLaunch(call.once(make), call.stream);
}

template <class T> T *allocate_pinned(size_t count) {
  T *memory = nullptr;
  cudaMallocHost(&memory, count * sizeof(T));
  return memory;
}

// CUB refuses to run if it needs more.
constexpr size_t cub_scratch_size = 256 << 20;

inline void *cub_scratch() {
  static void *const memory = allocate<char>(cub_scratch_size);
  return memory;
}

// Waits for the stream, and gives a value that its work has left on the GPU.
template <class T> T fetch(const T *value, cudaStream_t stream) {
  static T *const pinned = allocate_pinned<T>(1);
  cudaMemcpyAsync(pinned, value, sizeof(T), cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  return *pinned;
}

// Fills an array in constant memory from one on the GPU.
template <class T> void *set_constant(T &symbol, const void *values, cudaStream_t stream) {
  cudaMemcpyToSymbolAsync(symbol, values, sizeof symbol, 0, cudaMemcpyDeviceToDevice, stream);
  return &symbol;
}

#endif

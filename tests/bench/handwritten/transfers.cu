// transfers.cu: the baselines for copies and launches.
#include "textbook.cuh"

#include <cstring>
#include <cuda.h>
#include <dlfcn.h>

namespace {

// The arrays are a and b on the host, then room for them on the device.
void queue_addition(Call call, int from, int count, cudaStream_t stream) {
  double *a = call[0], *b = call[1], *device_a = call[2], *device_b = call[3];
  const size_t size = count * sizeof(double);
  cudaMemcpyAsync(device_a + from, a + from, size, cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(device_b + from, b + from, size, cudaMemcpyHostToDevice, stream);
  add<<<textbook_blocks(), threads, 0, stream>>>(count, device_a + from, device_b + from);
  cudaMemcpyAsync(a + from, device_a + from, size, cudaMemcpyDeviceToHost, stream);
}

int wait() {
  cudaDeviceSynchronize();
  return cudaGetLastError();
}

// As in programs/LaunchCost.cs.
constexpr int launches = 250;

__global__ void increment(int count, int *values) {
  if (threadIdx.x < count) values[threadIdx.x]++;
}

__device__ unsigned long long nanoseconds() {
  unsigned long long now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void spin(int milliseconds) {
  const unsigned long long end = nanoseconds() + milliseconds * 1000000ULL;
  while (nanoseconds() < end) continue;
}

__global__ void add_twice(int count, const float *x, float *y) {
  const int i = global_x();
  if (i < count) y[i] += 2 * x[i];
}

__global__ void add_twice_wide(int quads, const float4 *x, float4 *y) {
  const int i = global_x();
  if (i >= quads) return;
  const float4 a = x[i], b = y[i];
  y[i] = {b.x + 2 * a.x, b.y + 2 * a.y, b.z + 2 * a.z, b.w + 2 * a.w};
}

} // namespace

extern "C" int add_from_host(Call call) {
  queue_addition(call, 0, call.size, call.stream);
  return wait();
}

// Uploads and downloads share the bus, which carries both directions at once.
extern "C" int add_from_host_overlapped(Call call) {
  constexpr int chunk = 1 << 20, stream_count = 4;
  static cudaStream_t streams[stream_count];
  for (cudaStream_t &stream : streams)
    if (!stream) cudaStreamCreate(&stream);
  for (int from = 0; from < call.size; from += chunk)
    queue_addition(call, from, min(chunk, call.size - from), streams[from / chunk % stream_count]);
  return wait();
}

extern "C" int add_twice_by_copies(Call call) {
  float *x = call.once([&] { return allocate<float>(2 * call.size); }), *y = x + call.size;
  const size_t size = call.size * sizeof(float);
  cudaMemcpy(x, call[0], size, cudaMemcpyHostToDevice);
  cudaMemcpy(y, call[1], size, cudaMemcpyHostToDevice);
  add_twice<<<blocks_for(call.size, block_threads), block_threads>>>(call.size, x, y);
  return cudaMemcpy(call[1], y, size, cudaMemcpyDeviceToHost);
}

// The kernel works across the bus, on a pinned copy.
extern "C" int add_twice_mapped(Call call) {
  if (call.size % 4 != 0) return cudaErrorNotSupported;
  const int quads = call.size / 4;
  float4 *x = call.once([&] { return allocate_pinned<float4>(2 * quads); }), *y = x + quads;
  const size_t size = call.size * sizeof(float);
  memcpy(x, call[0], size);
  memcpy(y, call[1], size);
  const int error = launch(add_twice_wide, each(quads), call, quads, x, y);
  cudaStreamSynchronize(call.stream);
  memcpy(call[1], y, size);
  return error;
}

extern "C" int launch_by_runtime(Call call) {
  for (int i = 0; i < launches; i++) increment<<<1, call.size, 0, call.stream>>>(call.size, call[0]);
  return cudaGetLastError();
}

// The driver is opened here, so that this library links where there is none.
extern "C" int launch_by_driver(Call call) {
  static const auto launch =
      reinterpret_cast<decltype(&cuLaunchKernel)>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuLaunchKernel"));
  cudaFunction_t function = nullptr;
  int error = cudaGetFuncBySymbol(&function, reinterpret_cast<const void *>(increment));
  void *arguments[] = {&call.size, &call.arrays[0].value};
  for (int i = 0; i < launches && error == 0; i++)
    error = launch(function, 1, 1, 1, call.size, 1, 1, 0, call.stream, arguments, nullptr);
  return error;
}

extern "C" int keep_busy(Call call) {
  spin<<<1, 1, 0, call.stream>>>(call.size);
  return cudaGetLastError();
}

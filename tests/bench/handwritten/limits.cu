// limits.cu: the tuned routines of CUDA itself, which show how fast a job can be done at all. No function waits.
#include "call.h"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

namespace {

int copy(Call call, size_t element_size) {
  return cudaMemcpyAsync(call[0].value, call[1].value, call.size * element_size, cudaMemcpyDeviceToDevice, call.stream);
}

// Made once, so that it is not timed. CUB refuses to run if it needs more.
constexpr size_t scratch_size = 128 << 20;

void *scratch() {
  static void *const memory = [] {
    void *allocated = nullptr;
    cudaMalloc(&allocated, scratch_size);
    return allocated;
  }();
  return memory;
}

} // namespace

extern "C" int copy_1_byte_elements(Call call) {
  return copy(call, 1);
}

extern "C" int copy_4_byte_elements(Call call) {
  return copy(call, 4);
}

extern "C" int copy_8_byte_elements(Call call) {
  return copy(call, 8);
}

extern "C" int sum_by_cub(Call call) {
  unsigned *total = call[0];
  const unsigned *values = call[1];
  cudaStream_t stream = call.stream;
  size_t size = scratch_size;
  return cub::DeviceReduce::Sum(scratch(), size, values, total, call.size, stream);
}

extern "C" int histogram_by_cub(Call call) {
  int *bins = call[0];
  const unsigned char *values = call[1];
  cudaStream_t stream = call.stream;
  size_t size = scratch_size;
  return cub::DeviceHistogram::HistogramEven(scratch(), size, values, bins, 257, 0, 256, call.size, stream);
}

extern "C" int scan_by_cub(Call call) {
  unsigned *results = call[0];
  const unsigned *values = call[1];
  cudaStream_t stream = call.stream;
  size_t size = scratch_size;
  return cub::DeviceScan::InclusiveSum(scratch(), size, values, results, call.size, stream);
}

extern "C" int sort_by_cub(Call call) {
  int *sorted = call[0];
  const int *keys = call[1];
  cudaStream_t stream = call.stream;
  size_t size = scratch_size;
  return cub::DeviceRadixSort::SortKeys(scratch(), size, keys, sorted, call.size, 0, 32, stream);
}

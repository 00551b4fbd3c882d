// integers.cu: copies, and CUB on integers. No function waits.
#include "launch.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

namespace {

int copy(Call call, size_t element_size) {
  return cudaMemcpyAsync(call[0].value, call[1].value, call.size * element_size, cudaMemcpyDeviceToDevice, call.stream);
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
  size_t size = cub_scratch_size;
  return cub::DeviceReduce::Sum(cub_scratch(), size, values, total, call.size, stream);
}

extern "C" int histogram_by_cub(Call call) {
  int *bins = call[0];
  const unsigned char *values = call[1];
  cudaStream_t stream = call.stream;
  size_t size = cub_scratch_size;
  return cub::DeviceHistogram::HistogramEven(cub_scratch(), size, values, bins, 257, 0, 256, call.size, stream);
}

extern "C" int scan_by_cub(Call call) {
  unsigned *results = call[0];
  const unsigned *values = call[1];
  cudaStream_t stream = call.stream;
  size_t size = cub_scratch_size;
  return cub::DeviceScan::InclusiveSum(cub_scratch(), size, values, results, call.size, stream);
}

extern "C" int sort_by_cub(Call call) {
  int *sorted = call[0];
  const int *keys = call[1];
  cudaStream_t stream = call.stream;
  size_t size = cub_scratch_size;
  return cub::DeviceRadixSort::SortKeys(cub_scratch(), size, keys, sorted, call.size, 0, 32, stream);
}

// The index and then the value.
extern "C" int arg_min_by_cub(Call call) {
  int *pair = call[0];
  const int *values = call[1];
  cudaStream_t stream = call.stream;
  size_t size = cub_scratch_size;
#if CUB_VERSION >= 200800
  return cub::DeviceReduce::ArgMin(cub_scratch(), size, values, pair + 1, pair, call.size, stream);
#else
  auto *result = reinterpret_cast<cub::KeyValuePair<int, int> *>(pair);
  return cub::DeviceReduce::ArgMin(cub_scratch(), size, values, result, call.size, stream);
#endif
}

struct IsEven {
  __device__ bool operator()(int value) const {
    return value % 2 == 0;
  }
};

extern "C" int select_even_by_cub(Call call) {
  int *results = call[0], *count = call[1];
  const int *values = call[2];
  cudaStream_t stream = call.stream;
  size_t size = cub_scratch_size;
  return cub::DeviceSelect::If(cub_scratch(), size, values, results, count, call.size, IsEven(), stream);
}

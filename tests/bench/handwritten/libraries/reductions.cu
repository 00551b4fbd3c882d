// reductions.cu: CUB's selection, and its sum of floats.
#include "launch.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

namespace {

struct IsPositive {
  __device__ bool operator()(int value) const {
    return value > 0;
  }
};

} // namespace

extern "C" int compact_by_cub(Call call) {
  int *values = call[0], *kept = call[1], *count = call[2];
  cudaStream_t stream = call.stream;
  size_t size = cub_scratch_size;
  return cub::DeviceSelect::If(cub_scratch(), size, values, kept, count, call.size, IsPositive(), stream);
}

// Like our primitive, it ends with the sum on the host.
extern "C" int sum_floats_by_cub(Call call) {
  float *values = call[0], *total = call[1];
  cudaStream_t stream = call.stream;
  size_t size = cub_scratch_size;
  const int error = cub::DeviceReduce::Sum(cub_scratch(), size, values, total, call.size, stream);
  fetch(total, stream);
  return error;
}

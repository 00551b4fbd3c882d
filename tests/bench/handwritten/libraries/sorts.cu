// sorts.cu: floats sorted by Thrust, which is what one writes first, and by CUB. Both wait, like our primitive.
#include "launch.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

extern "C" int sort_floats_by_thrust(Call call) {
  float *keys = call[0];
  cudaStream_t stream = call.stream;
  thrust::sort(thrust::cuda::par.on(stream), keys, keys + call.size);
  return cudaGetLastError();
}

extern "C" int sort_floats_by_cub(Call call) {
  float *sorted = call[0];
  const float *keys = call[1];
  cudaStream_t stream = call.stream;
  size_t size = cub_scratch_size;
  const int error = cub::DeviceRadixSort::SortKeys(cub_scratch(), size, keys, sorted, call.size, 0, 32, stream);
  cudaStreamSynchronize(stream);
  return error;
}

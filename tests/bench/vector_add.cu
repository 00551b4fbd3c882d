// vector_add.cu: a[i] += b[i] as a CUDA textbook writes it. Each function returns a cudaError_t.
#include <cuda_runtime.h>

static __global__ void add(int count, double *a, const double *b) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x) a[i] += b[i];
}

static int textbook_blocks() {
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  return 16 * multiprocessors;
}

// Does not wait.
extern "C" int vector_add_on_device(int count, double *a, const double *b, cudaStream_t stream) {
  static const int blocks = textbook_blocks();
  add<<<blocks, 128, 0, stream>>>(count, a, b);
  return cudaGetLastError();
}

// The device arrays are the caller's, so that their allocation is not timed.
extern "C" int vector_add_from_host(int count, double *a, const double *b, double *device_a, double *device_b) {
  const size_t size = count * sizeof(double);
  int error = cudaMemcpy(device_a, a, size, cudaMemcpyHostToDevice);
  if (error == cudaSuccess) error = cudaMemcpy(device_b, b, size, cudaMemcpyHostToDevice);
  if (error == cudaSuccess) error = vector_add_on_device(count, device_a, device_b, nullptr);
  if (error == cudaSuccess) error = cudaMemcpy(a, device_a, size, cudaMemcpyDeviceToHost);
  return error;
}

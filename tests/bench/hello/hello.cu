// hello.cu: Hello.cs in CUDA C++.
#include <cstdio>

static __global__ void add(double *a, const double *b) {
  a[threadIdx.x] += b[threadIdx.x];
}

int main() {
  double a[] = {1, 2, 3};
  const double b[] = {10, 20, 30};
  double *device = nullptr;
  cudaMalloc(&device, sizeof a + sizeof b);
  cudaMemcpy(device, a, sizeof a, cudaMemcpyHostToDevice);
  cudaMemcpy(device + 3, b, sizeof b, cudaMemcpyHostToDevice);
  add<<<1, 3>>>(device, device + 3);
  cudaMemcpy(a, device, sizeof a, cudaMemcpyDeviceToHost);
  std::printf("%g %g %g\n", a[0], a[1], a[2]);
  std::fflush(stdout);
  return cudaGetLastError();
}

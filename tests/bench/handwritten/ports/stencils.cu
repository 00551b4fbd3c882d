// stencils.cu: the loops of workloads/stencils as they stand, with a thread for each parallel iteration.
#include "pointers.cuh"

namespace {

constexpr int radius = 2, width = 2 * radius + 1;

__device__ float filter(const float *image, const float *weights, int n, int x, int y) {
  float sum = 0;
  for (int dy = -radius; dy <= radius; dy++)
    for (int dx = -radius; dx <= radius; dx++)
      sum += image[(y + dy) * n + x + dx] * weights[(dy + radius) * width + dx + radius];
  return sum;
}

__device__ bool is_inside(int x, int y, int n, int margin) {
  return x >= margin && y >= margin && x < n - margin && y < n - margin;
}

__global__ void filter_rows(int n, const float *image, const float *weights, float *result) {
  const int y = radius + global_x();
  if (y >= n - radius) return;
  for (int x = radius; x < n - radius; x++) result[y * n + x] = filter(image, weights, n, x, y);
}

__global__ void filter_pixels(int n, const float *image, const float *weights, float *result) {
  const int x = global_x(), y = global_y();
  if (is_inside(x, y, n, radius)) result[y * n + x] = filter(image, weights, n, x, y);
}

__global__ void average_flat(int n, const float *grid, float *next) {
  const int x = global_x(), y = global_y(), i = y * n + x;
  if (is_inside(x, y, n, 1)) next[i] = 0.25f * (grid[i - n] + grid[i + n] + grid[i - 1] + grid[i + 1]);
}

__global__ void average_rows(int n, float **grid, float **next) {
  const int x = global_x(), y = global_y();
  if (is_inside(x, y, n, 1)) next[y][x] = 0.25f * (grid[y - 1][x] + grid[y + 1][x] + grid[y][x - 1] + grid[y][x + 1]);
}

__device__ void diffuse_at(int i, int n, const float *u, float *v) {
  v[i] = u[i] + 0.1f * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n] - 6 * u[i]);
}

__global__ void diffuse_cells(int n, const float *u, float *v) {
  const int i = global_x(), x = i % n, y = i / n % n, z = i / (n * n);
  if (is_inside(x, y, n, 1) && z > 0 && z < n - 1) diffuse_at(i, n, u, v);
}

__global__ void diffuse_planes(int n, const float *u, float *v) {
  const int z = 1 + global_x();
  if (z >= n - 1) return;
  for (int y = 1; y < n - 1; y++)
    for (int x = 1; x < n - 1; x++) diffuse_at((z * n + y) * n + x, n, u, v);
}

template <class Kernel> int launch_steps(Kernel kernel, Shape shape, const Call &call) {
  for (int step = 0; step < call.numbers[1]; step++)
    kernel<<<shape.grid, shape.block, 0, call.stream>>>(call.size, call[step % 2], call[1 - step % 2]);
  return cudaGetLastError();
}

} // namespace

extern "C" int convolution_rows(Call call) {
  return launch(filter_rows, each_row(call.size), call, call.size, call[0], call[1], call[2]);
}

extern "C" int convolution_2d(Call call) {
  return launch(filter_pixels, each_point(call.size, call.size), call, call.size, call[0], call[1], call[2]);
}

extern "C" int average_rectangular(Call call) {
  return launch(average_flat, each_point(call.size, call.size), call, call.size, call[0], call[1]);
}

extern "C" int average_jagged(Call call) {
  const int n = call.size;
  float **rows = call.once([&] {
    float **both = allocate<float *>(2 * n);
    point_into<float>(both + n, call[1], n, call);
    return point_into<float>(both, call[0], n, call);
  });
  return launch(average_rows, each_point(n, n), call, n, rows, rows + n);
}

extern "C" int heat(Call call) {
  return launch_steps(diffuse_cells, each(call.size * call.size * call.size), call);
}

extern "C" int heat_planes(Call call) {
  return launch_steps(diffuse_planes, each_row(call.size), call);
}

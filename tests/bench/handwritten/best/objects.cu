// objects.cu: k-means, particles and rays, with their data laid out for the GPU.
#include "k_means.cuh"
#include "particle.cuh"
#include "scene.cuh"

namespace {

__constant__ float constant_centres[most_sums];

// Each thread has a column of totals in shared memory: the sums, then the counts.
constexpr int cluster_threads = 128, totals = most_sums + most_clusters;

__global__ void cluster_privately(int n, const float4 *__restrict__ points, float *sums, int *counts) {
  extern __shared__ float table[];
  const int thread = threadIdx.x;
  for (int j = 0; j < totals; j++) table[j * cluster_threads + thread] = 0;
  int point = global_x();
  float4 low = points[2 * point], high = points[2 * point + 1];
  while (point < n) {
    const float place[most_dimensions] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    // The next point is on its way meanwhile.
    point += gridDim.x * cluster_threads;
    if (point < n) low = points[2 * point], high = points[2 * point + 1];
    int nearest = 0;
    float least = FLT_MAX;
#pragma unroll
    for (int cluster = 0; cluster < most_clusters; cluster++) {
      float distance = 0;
#pragma unroll
      for (int j = 0; j < most_dimensions; j++) {
        const float offset = place[j] - constant_centres[cluster * most_dimensions + j];
        distance += offset * offset;
      }
      if (distance < least) least = distance, nearest = cluster;
    }
#pragma unroll
    for (int j = 0; j < most_dimensions; j++)
      table[(nearest * most_dimensions + j) * cluster_threads + thread] += place[j];
    table[(most_sums + nearest) * cluster_threads + thread] += 1;
  }
  __syncthreads();
  for (int j = thread; j < totals; j += cluster_threads) {
    float total = 0;
    // Each thread starts in another bank.
    for (int i = 0; i < cluster_threads; i++) total += table[j * cluster_threads + (thread + i) % cluster_threads];
    if (j < most_sums)
      atomicAdd(&sums[j], total);
    else
      atomicAdd(&counts[j - most_sums], int(total));
  }
}

// A block moves its structs through shared memory, 16 bytes at a time.
__global__ void advance_staged(float time, float4 *particles) {
  constexpr int quads = block_threads * sizeof(Particle) / sizeof(float4);
  __shared__ float4 stage[quads];
  for (int i = threadIdx.x; i < quads; i += block_threads) stage[i] = particles[blockIdx.x * quads + i];
  __syncthreads();
  reinterpret_cast<Particle *>(stage)[threadIdx.x].advance(time);
  __syncthreads();
  for (int i = threadIdx.x; i < quads; i += block_threads) particles[blockIdx.x * quads + i] = stage[i];
}

// The floor, then spheres.
constexpr int shapes = 33, floor_shape = 0, no_shape = -1;

__constant__ float4 constant_scene[2 * shapes];

__device__ int nearest_shape(const Ray &ray, float &nearest) {
  int hit = floor_shape;
  nearest = -ray.origin.y / ray.direction.y;
  if (!(nearest > near_limit && nearest < far_limit)) nearest = far_limit, hit = no_shape;
#pragma unroll
  for (int shape = floor_shape + 1; shape < shapes; shape++) {
    const float4 place = constant_scene[2 * shape];
    const float3 offset = ray.origin - first_three(place);
    const float along = dot(offset, ray.direction);
    // A miss gives NaN, which fails the test.
    const float distance = -along - sqrtf(along * along - (dot(offset, offset) - place.w * place.w));
    if (distance > near_limit && distance < nearest) nearest = distance, hit = shape;
  }
  return hit;
}

// One loop for all bounces of all samples, so that a thread starts its next path as soon as one ends.
__global__ void trace_paths(int side, int samples, const float4 *__restrict__ scene, float3 *image) {
  const int pixel = global_x();
  if (pixel >= side * side) return;
  Xorshift random(pixel);
  float3 light = {};
  Ray ray;
  for (int sample = 0, bounce = most_bounces;;) {
    if (bounce == most_bounces) {
      if (sample++ == samples) break;
      ray = from_camera(pixel, side, random);
      bounce = 0;
    }
    float nearest;
    const int hit = nearest_shape(ray, nearest);
    if (hit == no_shape) {
      light = light + sky_light(ray);
      bounce = most_bounces;
      continue;
    }
    const float4 place = scene[2 * hit], surface = scene[2 * hit + 1];
    ray.origin = ray.origin + ray.direction * nearest;
    const float3 normal = hit == floor_shape ? float3{0, 1, 0} : (ray.origin - first_three(place)) / place.w;
    ray.direction = surface.w != 0 ? reflect(ray.direction, normal) : diffuse(normal, random);
    ray.tint = ray.tint * first_three(surface);
    bounce++;
  }
  image[pixel] = light / samples;
}

} // namespace

extern "C" int k_means_private(Call call) {
  constexpr int shared_bytes = totals * cluster_threads * sizeof(float), blocks_per_multiprocessor = 3;
  const int blocks = blocks_per_multiprocessor * multiprocessors();
  if (call.size < blocks * cluster_threads || call.numbers[1] != most_dimensions || call.numbers[2] != most_clusters)
    return cudaErrorNotSupported;
  [[maybe_unused]] static const cudaError_t once =
      cudaFuncSetAttribute(cluster_privately, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  // The centres change at each step of k-means, so this is timed.
  set_constant(constant_centres, call[1], call.stream);
  return launch(cluster_privately, {dim3(blocks), dim3(cluster_threads), shared_bytes}, call, call.size, call[0],
                call[2], call[3]);
}

extern "C" int particles_staged(Call call) {
  if (call.size % block_threads != 0) return cudaErrorNotSupported;
  return launch(advance_staged, each(call.size), call, time_step, call[0]);
}

extern "C" int trace_without_classes(Call call) {
  if (call.numbers[2] != shapes) return cudaErrorNotSupported;
  call.once([&] { return set_constant(constant_scene, call[0], call.stream); });
  return launch(trace_paths, each(call.size * call.size), call, call.size, call.numbers[1], call[0], call[1]);
}

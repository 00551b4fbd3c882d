// scene.cuh: the camera, the sky and the materials of workloads/irregular/RayTracer.cs.
#ifndef BENCH_SCENE_CUH
#define BENCH_SCENE_CUH

#include "vector.cuh"

constexpr int most_bounces = 6;
constexpr float near_limit = 1e-3f, far_limit = 1e4f;

struct Xorshift {
  unsigned state;

  __device__ explicit Xorshift(int pixel) : state((pixel * 2654435761U + 12345) | 1) {}

  __device__ float draw() {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return (state >> 8) * 0x1p-24f;
  }
};

struct Ray {
  float3 origin, direction, tint;
};

__device__ inline Ray from_camera(int pixel, int side, Xorshift &random) {
  const float x = (pixel % side + random.draw()) / side - 0.5f;
  const float y = 0.3f - (pixel / side + random.draw()) / side;
  return {{0, 2, -7}, normalise({x, y, 1}), {1, 1, 1}};
}

__device__ inline float3 sky_light(const Ray &ray) {
  return ray.tint * (0.6f + 0.4f * ray.direction.y);
}

__device__ inline float3 diffuse(float3 normal, Xorshift &random) {
  float3 in_ball;
  do in_ball = float3{random.draw(), random.draw(), random.draw()} * 2 - float3{1, 1, 1};
  while (dot(in_ball, in_ball) >= 1);
  return normalise(normal + in_ball);
}

__device__ inline float3 reflect(float3 direction, float3 normal) {
  return direction - normal * (2 * dot(direction, normal));
}

#endif

// unseen1.cuh: the types and formulas that the ports and the best rivals of the first unseen set share.
#ifndef BENCH_UNSEEN1_CUH
#define BENCH_UNSEEN1_CUH

#include "launch.cuh"

__device__ inline int clamp(int value, int least, int most) {
  return min(max(value, least), most);
}

namespace diffusion {

constexpr int region = 32;
constexpr float lambda = 0.5f;

__device__ inline float speckle_of(double sum, double squares) {
  const double mean = sum / (region * region);
  return float((squares / (region * region) - mean * mean) / (mean * mean));
}

__device__ inline float coefficient(float centre, float n, float s, float w, float e, float speckle) {
  const float gradient = (n * n + s * s + w * w + e * e) / (centre * centre);
  const float laplacian = (n + s + w + e) / centre, scale = 1 + 0.25f * laplacian;
  const float variation = (0.5f * gradient - laplacian * laplacian / 16) / (scale * scale);
  return __saturatef(1 / (1 + (variation - speckle) / (speckle * (1 + speckle))));
}

} // namespace diffusion

namespace lava {

constexpr int most_neighbours = 27;

struct alignas(16) FourVector {
  float v, x, y, z;
};

__device__ inline void interact(FourVector a, FourVector b, float charge, FourVector &force) {
  const float potential = charge * expf(-0.5f * (a.v + b.v - (a.x * b.x + a.y * b.y + a.z * b.z)));
  force.v += potential;
  force.x += 2 * potential * (a.x - b.x);
  force.y += 2 * potential * (a.y - b.y);
  force.z += 2 * potential * (a.z - b.z);
}

} // namespace lava

namespace network {

constexpr float rate = 0.3f, momentum = 0.3f, target = 0.1f;

__device__ inline float sigmoid(float x) {
  return 1 / (1 + expf(-x));
}

__device__ inline float output_error(float total) {
  const float output = sigmoid(total);
  return output * (1 - output) * (target - output);
}

__device__ inline void adjust(float &weight, float &last_change, float error, float input) {
  const float change = rate * error * input + momentum * last_change;
  weight += change;
  last_change = change;
}

} // namespace network

namespace bicubic {

struct Sizes {
  int source_width, source_height, width, height;

  explicit Sizes(const Call &call)
      : source_width(call.numbers[0]), source_height(call.numbers[1]), width(call.size), height(width * 2 / 3) {}

  __device__ float u(int x) const {
    return (x + 0.5f) * (float(source_width) / width) - 0.5f;
  }

  __device__ float v(int y) const {
    return (y + 0.5f) * (float(source_height) / height) - 0.5f;
  }
};

__device__ inline float weight(float distance) {
  const float t = fabsf(distance);
  return t <= 1 ? (1.5f * t - 2.5f) * t * t + 1 : ((-0.5f * t + 2.5f) * t - 4) * t + 2;
}

template <class Pixel> __device__ void add(float4 &sum, Pixel pixel, float factor) {
  sum = {sum.x + pixel.x * factor, sum.y + pixel.y * factor, sum.z + pixel.z * factor, sum.w + pixel.w * factor};
}

__device__ inline uchar4 to_pixel(float4 sum) {
  const auto level = [](float value) { return static_cast<unsigned char>(clamp(int(value + 0.5f), 0, 255)); };
  return {level(sum.x), level(sum.y), level(sum.z), level(sum.w)};
}

} // namespace bicubic

struct Put {
  double spot, strike, years, rate, volatility;
};

struct Lattice {
  double up, down, if_up, if_down;

  __device__ Lattice(Put option, int steps) {
    const double dt = option.years / steps, growth = exp(option.rate * dt);
    up = exp(option.volatility * sqrt(dt));
    down = 1 / up;
    const double chance = (growth - down) / (up - down);
    if_up = chance / growth;
    if_down = (1 - chance) / growth;
  }
};

struct alignas(16) TreeNode {
  int feature;
  float value;
  int left, right;
};

#endif

// unseen2.cuh: the types and formulas that the rivals of the second unseen set share.
#ifndef BENCH_UNSEEN2_CUH
#define BENCH_UNSEEN2_CUH

#include "launch.cuh"
#include "vector.cuh"

constexpr double gemver_alpha = 1.5, gemver_beta = 1.2;
constexpr float syr2k_alpha = 1.5f, syr2k_beta = 0.8f, trmm_alpha = 1.5f;

// The weight of a neighbour in a column's system. In a row's it is half of that.
inline double column_weight(int n, int steps) {
  return -double(n) * n / steps;
}

// How the elements of parallel lines lie in a matrix.
struct Lines {
  double *values;
  int between, along;

  __device__ double &operator()(int line, int place) const {
    return values[line * between + place * along];
  }
};

namespace cells {

constexpr int margin = 20;

struct alignas(16) Sample {
  int x, y;
  float cos, sin;
};

__device__ inline float score(float sum, float squares, int points) {
  const float mean = sum / points, variance = (squares - sum * mean) / (points - 1);
  return mean * mean / variance;
}

} // namespace cells

namespace flow {

constexpr int faces_per_cell = 4, wall = -1;
constexpr float gamma = 1.4f, time_step = 0.002f;

struct alignas(16) Face {
  float3 normal;
  int neighbour;
};

struct State {
  float density;
  float3 momentum;
  float energy;

  __device__ State operator+(State b) const {
    return {density + b.density, momentum + b.momentum, energy + b.energy};
  }

  __device__ State operator-(State b) const {
    return {density - b.density, momentum - b.momentum, energy - b.energy};
  }

  __device__ State operator*(float factor) const {
    return {density * factor, momentum * factor, energy * factor};
  }
};

// A state with what follows from it, in one sector of memory.
struct alignas(16) Cell {
  State state;
  float pressure, wave_speed;

  __device__ State flux(float3 normal) const {
    const float outward = dot(state.momentum / state.density, normal);
    return {state.density * outward, state.momentum * outward + normal * pressure, (state.energy + pressure) * outward};
  }
};

__device__ inline Cell cell_of(State state) {
  const float3 velocity = state.momentum / state.density;
  const float pressure = (gamma - 1) * (state.energy - 0.5f * dot(state.momentum, velocity));
  return {state, pressure, sqrtf(dot(velocity, velocity)) + sqrtf(gamma * pressure / state.density)};
}

template <class Load> __device__ State advanced(int cell, const Face *faces, Load load) {
  const Cell own = load(cell);
  State outflow = {};
  for (int k = 0; k < faces_per_cell; k++) {
    const Face face = faces[cell * faces_per_cell + k];
    if (face.neighbour == wall) {
      outflow = outflow + State{0, face.normal * own.pressure, 0};
      continue;
    }
    const Cell other = load(face.neighbour);
    const float damping = sqrtf(dot(face.normal, face.normal)) * fmaxf(own.wave_speed, other.wave_speed);
    outflow = outflow + (own.flux(face.normal) + other.flux(face.normal) - (other.state - own.state) * damping) * 0.5f;
  }
  return own.state - outflow * time_step;
}

} // namespace flow

constexpr int amino_acids = 24, stereo_radius = 2, longest_name = 24;

struct Biquad {
  float b0, b1, b2, a1, a2;

  __device__ float process(float input, float2 &state) const {
    const float output = b0 * input + state.x;
    state = {b1 * input - a1 * output + state.y, b2 * input - a2 * output};
    return output;
  }
};

constexpr double face_value = 100;

struct Bond {
  double price, coupon, first_period;
  int payments;
};

// `value_at` gives the present value at a rate, and its slope.
template <class ValueAt> __device__ double yield_of(Bond bond, ValueAt value_at) {
  double rate = bond.coupon / bond.price;
  for (int iteration = 0; iteration < 20; iteration++) {
    const double2 value = value_at(rate);
    const double correction = (value.x - bond.price) / value.y;
    rate -= correction;
    if (fabs(correction) < 1e-10) break;
  }
  return 2 * rate;
}

#endif

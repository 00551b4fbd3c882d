// particle.cuh: the step of workloads/irregular/Particles.cs.
#ifndef BENCH_PARTICLE_CUH
#define BENCH_PARTICLE_CUH

#include "vector.cuh"

constexpr float time_step = 0.01f, gravity = -9.8f;

struct Particle {
  float3 position, velocity;
  float mass;

  __device__ void advance(float time) {
    velocity = velocity + (float3{0, gravity, 0} * time - velocity * (time / mass));
    position = position + velocity * time;
    if (position.y < 0) {
      position.y = -position.y;
      velocity.y = -velocity.y;
    }
  }
};

#endif

// objects.cu: the loops over structs and objects as they stand, with virtual methods where the C# has them.
#include "particle.cuh"
#include "pointers.cuh"
#include "scene.cuh"

namespace {

__global__ void advance_structs(int n, float time, Particle *particles) {
  if (global_x() < n) particles[global_x()].advance(time);
}

__global__ void advance_objects(int n, float time, Particle **particles) {
  if (global_x() < n) particles[global_x()]->advance(time);
}

struct Material {
  float3 colour;

  __device__ virtual float3 scatter(float3 direction, float3 normal, Xorshift &random) = 0;
};

struct Matte : Material {
  __device__ float3 scatter(float3, float3 normal, Xorshift &random) override {
    return diffuse(normal, random);
  }
};

struct Mirror : Material {
  __device__ float3 scatter(float3 direction, float3 normal, Xorshift &) override {
    return reflect(direction, normal);
  }
};

struct Solid {
  Material *material;

  __device__ virtual float distance(float3 origin, float3 direction) = 0;
  __device__ virtual float3 normal(float3 point) = 0;
};

struct Sphere : Solid {
  float3 centre;
  float radius;

  __device__ explicit Sphere(float4 place) : centre(first_three(place)), radius(place.w) {}

  __device__ float distance(float3 origin, float3 direction) override {
    const float3 offset = origin - centre;
    const float along = dot(offset, direction), discriminant = along * along - (dot(offset, offset) - radius * radius);
    return discriminant < 0 ? -1 : -along - sqrtf(discriminant);
  }

  __device__ float3 normal(float3 point) override {
    return (point - centre) / radius;
  }
};

struct Floor : Solid {
  float height = 0;

  __device__ float distance(float3 origin, float3 direction) override {
    return (height - origin.y) / direction.y;
  }

  __device__ float3 normal(float3) override {
    return {0, 1, 0};
  }
};

__global__ void make_scene(int shapes, const float4 *table, Solid **scene) {
  for (int i = 0; i < shapes; i++) {
    const float4 place = table[2 * i], surface = table[2 * i + 1];
    scene[i] = place.w == 0 ? static_cast<Solid *>(new Floor) : new Sphere(place);
    scene[i]->material = surface.w == 0 ? static_cast<Material *>(new Matte) : new Mirror;
    scene[i]->material->colour = first_three(surface);
  }
}

__global__ void trace_pixels(int side, int samples, int shapes, Solid **scene, float3 *image) {
  const int pixel = global_x();
  if (pixel >= side * side) return;
  Xorshift random(pixel);
  float3 light = {};
  for (int sample = 0; sample < samples; sample++) {
    Ray ray = from_camera(pixel, side, random);
    for (int bounce = 0; bounce < most_bounces; bounce++) {
      Solid *hit = nullptr;
      float nearest = far_limit;
      for (int i = 0; i < shapes; i++) {
        const float distance = scene[i]->distance(ray.origin, ray.direction);
        if (distance > near_limit && distance < nearest) {
          nearest = distance;
          hit = scene[i];
        }
      }
      if (!hit) {
        light = light + sky_light(ray);
        break;
      }
      ray.origin = ray.origin + ray.direction * nearest;
      ray.direction = hit->material->scatter(ray.direction, hit->normal(ray.origin), random);
      ray.tint = ray.tint * hit->material->colour;
    }
  }
  image[pixel] = light / samples;
}

} // namespace

extern "C" int particle_structs(Call call) {
  return launch(advance_structs, each(call.size), call, call.size, time_step, call[0]);
}

extern "C" int particle_objects(Call call) {
  Particle **particles =
      call.once([&] { return point_into<Particle>(allocate<Particle *>(call.size), call[0], 1, call); });
  return launch(advance_objects, each(call.size), call, call.size, time_step, particles);
}

extern "C" int trace(Call call) {
  const int side = call.size, samples = call.numbers[1], shapes = call.numbers[2];
  Solid **scene = call.once([&] {
    Solid **made = allocate<Solid *>(shapes);
    launch(make_scene, each(1, 1), call, shapes, call[0], made);
    return made;
  });
  return launch(trace_pixels, each(side * side), call, side, samples, shapes, scene, call[1]);
}

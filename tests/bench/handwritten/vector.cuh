// vector.cuh: the operations of System.Numerics.Vector3.
#ifndef BENCH_VECTOR_CUH
#define BENCH_VECTOR_CUH

__device__ inline float3 operator+(float3 a, float3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

__device__ inline float3 operator-(float3 a, float3 b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

__device__ inline float3 operator*(float3 a, float3 b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

__device__ inline float3 operator*(float3 a, float factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}

__device__ inline float3 operator/(float3 a, float divisor) {
  return {a.x / divisor, a.y / divisor, a.z / divisor};
}

__device__ inline float dot(float3 a, float3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

__device__ inline float3 normalise(float3 a) {
  return a / sqrtf(dot(a, a));
}

__device__ inline float3 first_three(float4 a) {
  return {a.x, a.y, a.z};
}

#endif

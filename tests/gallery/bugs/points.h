#pragma once

__device__ inline float height_of(const float4 *points, int index) {
  return points[index].z;
}

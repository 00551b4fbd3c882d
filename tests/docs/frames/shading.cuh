__device__ inline float4 shade(float4 colour, float *depth) {
  *depth = colour.z;
  return colour;
}

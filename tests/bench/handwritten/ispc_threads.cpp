// ispc_threads.cpp: runs kernels.ispc on the same OpenMP threads as the CPU flavors.
#include "call.h"

#include <algorithm>

extern "C" {
void stencil_row(int y, int side, float *next, const float *heat);
void black_scholes_part(int from, int to, float *call, float *put, const float *spots, const float *strikes,
                        const float *terms);
void mandelbrot_row(int row, int side, int *image);
void n_body_part(int from, int to, int count, float *acceleration, const float *bodies);
}

extern "C" int stencil(Call call) {
#pragma omp parallel for schedule(static)
  for (int y = 1; y < call.size - 1; y++) stencil_row(y, call.size, call[0], call[1]);
  return 0;
}

extern "C" int black_scholes(Call call) {
  constexpr int part = 8192;
#pragma omp parallel for schedule(dynamic)
  for (int from = 0; from < call.size; from += part)
    black_scholes_part(from, std::min(from + part, call.size), call[0], call[1], call[2], call[3], call[4]);
  return 0;
}

extern "C" int mandelbrot(Call call) {
#pragma omp parallel for schedule(dynamic)
  for (int row = 0; row < call.size; row++) mandelbrot_row(row, call.size, call[0]);
  return 0;
}

extern "C" int n_body(Call call) {
  constexpr int part = 32;
#pragma omp parallel for schedule(dynamic)
  for (int from = 0; from < call.size; from += part)
    n_body_part(from, std::min(from + part, call.size), call.size, call[0], call[1]);
  return 0;
}

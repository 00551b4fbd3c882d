// unseen2_rodinia.cu: the loops of that folder of workloads, with a thread for each parallel iteration.
#include "unseen2.cuh"

namespace {

__global__ void score_rows(int width, int height, int circles, int points, const cells::Sample *samples,
                           const float *gradient_x, const float *gradient_y, float *scores) {
  const int y = cells::margin + global_x();
  if (y >= height - cells::margin) return;
  for (int x = cells::margin; x < width - cells::margin; x++) {
    float best = 0;
    for (int circle = 0; circle < circles; circle++) {
      float sum = 0, squares = 0;
      for (int point = 0; point < points; point++) {
        const cells::Sample sample = samples[circle * points + point];
        const int i = (y + sample.y) * width + x + sample.x;
        const float outward = gradient_x[i] * sample.cos + gradient_y[i] * sample.sin;
        sum += outward;
        squares += outward * outward;
      }
      best = fmaxf(best, cells::score(sum, squares, points));
    }
    scores[y * width + x] = best;
  }
}

__global__ void advance(int count, const flow::Face *faces, const flow::State *states, flow::State *next) {
  const int cell = global_x();
  if (cell < count) next[cell] = flow::advanced(cell, faces, [&](int i) { return flow::cell_of(states[i]); });
}

__global__ void score_gaps(int rows, int columns, int penalty, int *scores) {
  for (int i = 0; i <= rows; i++) scores[i * (columns + 1)] = -i * penalty;
  for (int j = 0; j <= columns; j++) scores[j] = -j * penalty;
}

__global__ void score_diagonal(int from, int to, int diagonal, int width, int penalty, const unsigned char *first,
                               const unsigned char *second, const int *similarity, int *scores) {
  const int i = from + global_x(), j = diagonal - i, cell = i * width + j;
  if (i >= to) return;
  const int match = scores[cell - width - 1] + similarity[first[i - 1] * amino_acids + second[j - 1]];
  scores[cell] = max(match, max(scores[cell - 1], scores[cell - width]) - penalty);
}

__global__ void find_savings(int points, int dimensions, int count, const float *coordinates, const float *weights,
                             const float *costs, const int *candidates, double *savings) {
  const int c = global_x();
  if (c >= count) return;
  const float *centre = coordinates + candidates[c] * dimensions;
  double saving = 0;
  for (int i = 0; i < points; i++) {
    const float *point = coordinates + i * dimensions;
    float sum = 0;
    for (int k = 0; k < dimensions; k++) sum += (point[k] - centre[k]) * (point[k] - centre[k]);
    const float cost = sum * weights[i];
    if (cost < costs[i]) saving += costs[i] - cost;
  }
  savings[c] = saving;
}

} // namespace

extern "C" int leukocyte(Call call) {
  const auto [height, circles, points] = call.numbers;
  return launch(score_rows, each_row(height - 2 * cells::margin), call, call.size, height, circles, points, call[0],
                call[1], call[2], call[3]);
}

extern "C" int euler_flow(Call call) {
  int status = cudaSuccess;
  for (int step = 0; step < call.numbers[0]; step++)
    status = launch(advance, each(call.size), call, call.size, call[0], call[1 + step % 2], call[2 - step % 2]);
  return status;
}

extern "C" int needleman_wunsch(Call call) {
  const int rows = call.size, columns = call.numbers[0], penalty = call.numbers[1];
  int status = launch(score_gaps, each(1, 1), call, rows, columns, penalty, call[3]);
  for (int diagonal = 2; diagonal <= rows + columns; diagonal++) {
    const int from = max(1, diagonal - columns), to = min(rows, diagonal - 1) + 1;
    status = launch(score_diagonal, each_row(to - from), call, from, to, diagonal, columns + 1, penalty, call[0],
                    call[1], call[2], call[3]);
  }
  return status;
}

extern "C" int stream_cluster(Call call) {
  const int count = call.numbers[1];
  return launch(find_savings, each_row(count), call, call.size, call.numbers[0], count, call[0], call[1], call[2],
                call[3], call[4]);
}

// unseen1_rodinia.cu: the loops of that folder of workloads, with a thread for each parallel iteration.
#include "unseen1.cuh"

#include <utility>

namespace {

// What the code between two loops leaves for the second.
__device__ float speckle, error_of_output;

struct Differences {
  float *north, *south, *west, *east;
};

__global__ void find_speckle(int columns, const float *image) {
  double sum = 0, squares = 0;
  for (int i = 0; i < diffusion::region; i++)
    for (int j = 0; j < diffusion::region; j++) {
      const double value = image[i * columns + j];
      sum += value;
      squares += value * value;
    }
  speckle = diffusion::speckle_of(sum, squares);
}

__global__ void find_coefficients(int rows, int columns, const float *image, Differences to, float *coefficients) {
  const int i = global_x(), above = max(i - 1, 0), below = min(i + 1, rows - 1);
  if (i >= rows) return;
  const float level = speckle;
  for (int j = 0; j < columns; j++) {
    const int k = i * columns + j;
    const float centre = image[k];
    const float n = to.north[k] = image[above * columns + j] - centre;
    const float s = to.south[k] = image[below * columns + j] - centre;
    const float w = to.west[k] = image[i * columns + max(j - 1, 0)] - centre;
    const float e = to.east[k] = image[i * columns + min(j + 1, columns - 1)] - centre;
    coefficients[k] = diffusion::coefficient(centre, n, s, w, e, level);
  }
}

__global__ void diffuse(int rows, int columns, float *image, Differences to, const float *coefficients) {
  const int i = global_x(), below = min(i + 1, rows - 1);
  if (i >= rows) return;
  for (int j = 0; j < columns; j++) {
    const int k = i * columns + j;
    const float divergence = coefficients[k] * to.north[k] + coefficients[below * columns + j] * to.south[k] +
                             coefficients[k] * to.west[k] +
                             coefficients[i * columns + min(j + 1, columns - 1)] * to.east[k];
    image[k] += 0.25f * diffusion::lambda * divergence;
  }
}

__global__ void descend(int columns, const int *row, const int *costs, int *next) {
  const int x = global_x();
  if (x >= columns) return;
  int least = costs[x];
  if (x > 0) least = min(least, costs[x - 1]);
  if (x < columns - 1) least = min(least, costs[x + 1]);
  next[x] = row[x] + least;
}

__global__ void add_forces(int boxes, int per_box, const int *counts, const int *neighbours,
                           const lava::FourVector *positions, const float *charges, lava::FourVector *forces) {
  const int box = global_x();
  if (box >= boxes) return;
  for (int k = 0; k < counts[box]; k++) {
    const int first = neighbours[box * lava::most_neighbours + k] * per_box;
    for (int i = box * per_box; i < (box + 1) * per_box; i++)
      for (int j = first; j < first + per_box; j++) lava::interact(positions[i], positions[j], charges[j], forces[i]);
  }
}

__global__ void feed_forward(int inputs, int units, const float *input, float *hidden, const float *weights) {
  const int j = global_x();
  if (j >= units) return;
  float sum = 0;
  for (int k = 0; k < inputs; k++) sum += weights[k * units + j] * input[k];
  hidden[j] = network::sigmoid(sum);
}

__global__ void find_error(int units, const float *hidden, const float *output_weights) {
  float total = 0;
  for (int j = 0; j < units; j++) total += output_weights[j] * hidden[j];
  error_of_output = network::output_error(total);
}

__global__ void adjust_weights(int inputs, int units, const float *input, const float *hidden, float *weights,
                               float *changes, float *output_weights) {
  const int j = global_x();
  if (j >= units) return;
  const float error = hidden[j] * (1 - hidden[j]) * output_weights[j] * error_of_output;
  output_weights[j] += network::rate * error_of_output * hidden[j];
  for (int k = 0; k < inputs; k++) network::adjust(weights[k * units + j], changes[k * units + j], error, input[k]);
}

} // namespace

extern "C" int srad(Call call) {
  const int rows = call.numbers[0], columns = call.numbers[1];
  const Differences differences = {call[1], call[2], call[3], call[4]};
  int status = cudaSuccess;
  for (int iteration = 0; iteration < call.numbers[2]; iteration++) {
    launch(find_speckle, each(1, 1), call, columns, call[0]);
    launch(find_coefficients, each_row(rows), call, rows, columns, call[0], differences, call[5]);
    status = launch(diffuse, each_row(rows), call, rows, columns, call[0], differences, call[5]);
  }
  return status;
}

extern "C" int pathfinder(Call call) {
  const int columns = call.size, *wall = call[0];
  int *costs = call[1], *next = call[2], status = cudaSuccess;
  copy(costs, wall, columns, call);
  for (int t = 1; t < call.numbers[0]; t++, std::swap(costs, next))
    status = launch(descend, each(columns), call, columns, wall + t * columns, costs, next);
  return status;
}

extern "C" int lava_md(Call call) {
  const int boxes = call.size * call.size * call.size;
  return launch(add_forces, each_row(boxes), call, boxes, call.numbers[0], call[0], call[1], call[2], call[3], call[4]);
}

extern "C" int backpropagation(Call call) {
  const int inputs = call.numbers[0], units = call.numbers[1];
  launch(feed_forward, each_row(units), call, inputs, units, call[0], call[1], call[2]);
  launch(find_error, each(1, 1), call, units, call[1], call[4]);
  return launch(adjust_weights, each_row(units), call, inputs, units, call[0], call[1], call[2], call[3], call[4]);
}

// unseen1_applications.cu: the loops of that folder of workloads, with a thread for each parallel iteration.
#include "unseen1.cuh"

namespace {

__global__ void resize_rows(bicubic::Sizes sizes, const uchar4 *source, uchar4 *target) {
  const int y = global_x();
  if (y >= sizes.height) return;
  const float v = sizes.v(y);
  const int top = int(floorf(v));
  for (int x = 0; x < sizes.width; x++) {
    const float u = sizes.u(x);
    const int left = int(floorf(u));
    float4 sum = {};
    for (int j = top - 1; j <= top + 2; j++) {
      const int start = clamp(j, 0, sizes.source_height - 1) * sizes.source_width;
      for (int i = left - 1; i <= left + 2; i++)
        bicubic::add(sum, source[start + clamp(i, 0, sizes.source_width - 1)],
                     bicubic::weight(u - i) * bicubic::weight(v - j));
    }
    target[y * sizes.width + x] = bicubic::to_pixel(sum);
  }
}

__global__ void decimate(int channels, int length, int factor, int tap_count, const float *signals, const float *taps,
                         float *results) {
  const int channel = global_x();
  if (channel >= channels) return;
  for (int i = 0; i < length; i++) {
    const float *window = signals + channel * ((length - 1) * factor + tap_count) + i * factor;
    float sum = 0;
    for (int k = 0; k < tap_count; k++) sum += taps[k] * window[tap_count - 1 - k];
    results[channel * length + i] = sum;
  }
}

__global__ void price_puts(int count, int steps, const Put *options, double *workspace, double *prices) {
  const int i = global_x();
  if (i >= count) return;
  const Put option = options[i];
  const Lattice tree(option, steps);
  double *values = workspace + i * (steps + 1);
  for (int j = 0; j <= steps; j++)
    values[j] = fmax(option.strike - option.spot * pow(tree.up, double(2 * j - steps)), 0.0);
  for (int step = steps - 1; step >= 0; step--) {
    double spot = option.spot * pow(tree.down, double(step));
    for (int j = 0; j <= step; j++) {
      values[j] = fmax(tree.if_up * values[j + 1] + tree.if_down * values[j], option.strike - spot);
      spot *= tree.up * tree.up;
    }
  }
  prices[i] = values[0];
}

__global__ void predict(int count, int features, int trees, int per_tree, const TreeNode *forest, const float *table,
                        float *predictions) {
  const int i = global_x();
  if (i >= count) return;
  const float *row = table + i * features;
  float sum = 0;
  for (int tree = 0; tree < trees; tree++) {
    const TreeNode *nodes = forest + tree * per_tree;
    TreeNode node = nodes[0];
    while (node.feature >= 0) node = nodes[row[node.feature] <= node.value ? node.left : node.right];
    sum += node.value;
  }
  predictions[i] = sum / trees;
}

__global__ void test_points(int count, int corners, const float2 *polygon, const float2 *points, bool *answers) {
  const int index = global_x();
  if (index >= count) return;
  const float2 point = points[index];
  bool is_inside = false;
  for (int i = 0, j = corners - 1; i < corners; j = i++) {
    const float2 a = polygon[i], b = polygon[j];
    if ((a.y > point.y) != (b.y > point.y) && point.x < (b.x - a.x) * (point.y - a.y) / (b.y - a.y) + a.x)
      is_inside = !is_inside;
  }
  answers[index] = is_inside;
}

} // namespace

extern "C" int bicubic_resize(Call call) {
  const bicubic::Sizes sizes(call);
  return launch(resize_rows, each_row(sizes.height), call, sizes, call[0], call[1]);
}

extern "C" int decimation(Call call) {
  const auto [channels, factor, taps] = call.numbers;
  return launch(decimate, each_row(channels), call, channels, call.size, factor, taps, call[0], call[1], call[2]);
}

extern "C" int binomial_tree(Call call) {
  return launch(price_puts, each_row(call.size), call, call.size, call.numbers[0], call[0], call[1], call[2]);
}

extern "C" int decision_forest(Call call) {
  const auto [features, trees, per_tree] = call.numbers;
  return launch(predict, each(call.size), call, call.size, features, trees, per_tree, call[0], call[1], call[2]);
}

extern "C" int point_in_polygon(Call call) {
  return launch(test_points, each(call.size), call, call.size, call.numbers[0], call[0], call[1], call[2]);
}

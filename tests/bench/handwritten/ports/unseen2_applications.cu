// unseen2_applications.cu: the loops of that folder of workloads, with a thread for each parallel iteration.
#include "unseen2.cuh"

#include <climits>

namespace {

__global__ void match_rows(int width, int height, int disparities, const unsigned char *left,
                           const unsigned char *right, unsigned char *result) {
  const int y = stereo_radius + global_x();
  if (y >= height - stereo_radius) return;
  for (int x = stereo_radius; x < width - stereo_radius; x++) {
    int best = 0, least_cost = INT_MAX;
    for (int d = 0; d < disparities && x - d >= stereo_radius; d++) {
      int cost = 0;
      for (int dy = -stereo_radius; dy <= stereo_radius; dy++)
        for (int dx = -stereo_radius; dx <= stereo_radius; dx++)
          cost += abs(left[(y + dy) * width + x + dx] - right[(y + dy) * width + x + dx - d]);
      if (cost < least_cost) best = d, least_cost = cost;
    }
    result[y * width + x] = best;
  }
}

__global__ void filter_tracks(int length, int tracks, int per_track, const Biquad *bands, float *samples) {
  const int track = global_x();
  if (track >= tracks) return;
  for (int band = 0; band < per_track; band++) {
    const Biquad filter = bands[track * per_track + band];
    float2 state = {};
    for (int i = track * length; i < (track + 1) * length; i++) samples[i] = filter.process(samples[i], state);
  }
}

__global__ void find_yields(int count, const Bond *bonds, double *yields) {
  const int i = global_x();
  if (i >= count) return;
  const Bond bond = bonds[i];
  yields[i] = yield_of(bond, [&](double rate) {
    double value = 0, slope = 0;
    for (int payment = 0; payment < bond.payments; payment++) {
      const double time = bond.first_period + payment;
      const double amount = payment == bond.payments - 1 ? bond.coupon + face_value : bond.coupon;
      const double discounted = amount * pow(1 + rate, -time);
      value += discounted;
      slope -= time * discounted;
    }
    return double2{value, slope / (1 + rate)};
  });
}

__global__ void average_words(int documents, int dimensions, const int *starts, const int *tokens,
                              const float *embeddings, float *means) {
  const int document = global_x();
  if (document >= documents) return;
  const int first = starts[document], end = starts[document + 1];
  float *mean = means + document * dimensions;
  for (int i = 0; i < dimensions; i++) mean[i] = 0;
  for (int k = first; k < end; k++) {
    const float *term = embeddings + tokens[k] * dimensions;
    for (int i = 0; i < dimensions; i++) mean[i] += term[i];
  }
  for (int i = 0; i < dimensions; i++) mean[i] /= end - first;
}

__device__ int levenshtein(const char16_t *a, int a_length, const char16_t *b, int b_length) {
  int row[longest_name + 1];
  for (int j = 0; j <= b_length; j++) row[j] = j;
  for (int i = 1; i <= a_length; i++) {
    int diagonal = row[0];
    row[0] = i;
    for (int j = 1; j <= b_length; j++) {
      const int replaced = diagonal + (a[i - 1] != b[j - 1]);
      diagonal = row[j];
      row[j] = min(replaced, min(row[j], row[j - 1]) + 1);
    }
  }
  return row[b_length];
}

__global__ void find_nearest(int names, int queries, const char16_t *texts, const int *lengths, int *distances) {
  const int i = global_x(), own = queries + i;
  if (i >= names) return;
  int nearest = INT_MAX;
  for (int k = 0; k < queries; k++)
    nearest = min(nearest, levenshtein(texts + own * longest_name, lengths[own], texts + k * longest_name, lengths[k]));
  distances[i] = nearest;
}

} // namespace

extern "C" int stereo_matching(Call call) {
  const int height = call.numbers[0];
  return launch(match_rows, each_row(height), call, call.size, height, call.numbers[1], call[0], call[1], call[2]);
}

extern "C" int equaliser(Call call) {
  const int tracks = call.numbers[0];
  return launch(filter_tracks, each_row(tracks), call, call.size, tracks, call.numbers[1], call[0], call[1]);
}

extern "C" int bond_yield(Call call) {
  return launch(find_yields, each(call.size), call, call.size, call[0], call[1]);
}

extern "C" int embedding_bag(Call call) {
  return launch(average_words, each_row(call.size), call, call.size, call.numbers[0], call[0], call[1], call[2],
                call[3]);
}

extern "C" int edit_distance(Call call) {
  return launch(find_nearest, each(call.size), call, call.size, call.numbers[0], call[0], call[1], call[2]);
}

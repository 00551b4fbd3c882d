// unseen2_applications.cu: tuned forms of that folder of workloads.
#include "unseen2.cuh"

#include <climits>

namespace {

constexpr int disparities = 48, strip_threads = 128, strip_rows = 8, window = 2 * stereo_radius + 1;
constexpr int strip_lines = strip_rows + window - 1, strip_width = strip_threads + disparities - 1;

// The five pixels around one in its row, for sums of differences of four bytes at a time.
__device__ uint2 load_window(const unsigned char *image, int width, int height, int x, int y) {
  const unsigned char *first = image + min(y, height - 1) * width + min(max(x - stereo_radius, 0), width - window);
  return {first[0] | first[1] << 8 | first[2] << 16 | unsigned(first[3]) << 24, first[4]};
}

// A thread has eight pixels of a column, whose windows share the sums of their rows.
__global__ void match_strips(int width, int height, const unsigned char *__restrict__ left,
                             const unsigned char *__restrict__ right, unsigned char *__restrict__ result) {
  __shared__ uint2 others[strip_lines][strip_width];
  const int x = global_x(), top = blockIdx.y * strip_rows, first = blockIdx.x * strip_threads - (disparities - 1);
  for (int k = threadIdx.x; k < strip_lines * strip_width; k += strip_threads)
    others[k / strip_width][k % strip_width] =
        load_window(right, width, height, first + k % strip_width, top + k / strip_width);
  __syncthreads();
  if (x < stereo_radius || x >= width - stereo_radius) return;
  uint2 own[strip_lines];
  // The cost, with the disparity in the lowest byte.
  unsigned least[strip_rows];
#pragma unroll
  for (int line = 0; line < strip_lines; line++) own[line] = load_window(left, width, height, x, top + line);
#pragma unroll
  for (int row = 0; row < strip_rows; row++) least[row] = UINT_MAX;
  for (int d = 0; d < min(disparities, x - stereo_radius + 1); d++) {
    unsigned above[strip_lines + 1] = {};
#pragma unroll
    for (int line = 0; line < strip_lines; line++) {
      const uint2 other = others[line][x - d - first];
      above[line + 1] = above[line] + __vsadu4(own[line].x, other.x) + __vsadu4(own[line].y, other.y);
    }
#pragma unroll
    for (int row = 0; row < strip_rows; row++)
      least[row] = min(least[row], (above[row + window] - above[row]) * 256 + d);
  }
#pragma unroll
  for (int row = 0; row < strip_rows; row++)
    if (top + row + window <= height) result[(top + row + stereo_radius) * width + x] = least[row] % 256;
}

// Odd, so that the threads' runs start in different banks.
constexpr int run_length = 31, stretch = run_length * block_threads, bands = 4;

// What a filter's state becomes over a run of silence: a matrix, by its columns.
struct Decay {
  float2 first, second;

  __device__ float2 operator()(float2 state) const {
    return {first.x * state.x + second.x * state.y, first.y * state.x + second.y * state.y};
  }
};

// Each thread filters its run from rest, a scan finds the state that each run truly starts in, and it filters again.
__device__ void filter_runs(Biquad filter, float (&samples)[run_length], float2 &carried) {
  __shared__ float2 ends[block_threads];
  const int own = threadIdx.x;
  float2 end = own == 0 ? carried : float2{};
  Decay decay = {{1, 0}, {0, 1}};
#pragma unroll
  for (int i = 0; i < run_length; i++) {
    filter.process(samples[i], end);
    decay.second = decay.first;
    filter.process(0, decay.first);
  }
  for (int distance = 1; distance < block_threads; distance *= 2) {
    ends[own] = end;
    __syncthreads();
    const float2 earlier = own >= distance ? decay(ends[own - distance]) : float2{};
    end = {end.x + earlier.x, end.y + earlier.y};
    decay = {decay(decay.first), decay(decay.second)};
    __syncthreads();
  }
  ends[own] = end;
  __syncthreads();
  float2 state = own == 0 ? carried : ends[own - 1];
  if (own == 0) carried = ends[block_threads - 1];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < run_length; i++) samples[i] = filter.process(samples[i], state);
}

// A block for each track, which it reads and writes once.
__global__ void __launch_bounds__(block_threads, 4) filter_by_blocks(int length, const Biquad *filters, float *tracks) {
  __shared__ float staged[stretch];
  float *track = tracks + blockIdx.x * length, *own = staged + threadIdx.x * run_length, samples[run_length];
  __shared__ float2 carried[bands];
  if (threadIdx.x < bands) carried[threadIdx.x] = {};
  for (int first = 0; first < length; first += stretch) {
#pragma unroll 8
    for (int i = 0, k = threadIdx.x; i < run_length; i++, k += block_threads)
      staged[k] = first + k < length ? track[first + k] : 0;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < run_length; i++) samples[i] = own[i];
#pragma unroll 1
    for (int band = 0; band < bands; band++) filter_runs(filters[blockIdx.x * bands + band], samples, carried[band]);
#pragma unroll
    for (int i = 0; i < run_length; i++) own[i] = samples[i];
    __syncthreads();
    for (int k = threadIdx.x; k < min(stretch, length - first); k += block_threads) track[first + k] = staged[k];
  }
}

// Horner's rule, so one power for each iteration in place of one for each payment.
__global__ void find_yields_by_horner(int count, const Bond *bonds, double *yields) {
  const int i = global_x();
  if (i >= count) return;
  const Bond bond = bonds[i];
  yields[i] = yield_of(bond, [&](double rate) {
    const double discount = 1 / (1 + rate), first = exp(bond.first_period * log(discount));
    double sum = bond.coupon + face_value, derivative = 0;
    for (int payment = 1; payment < bond.payments; payment++) {
      derivative = derivative * discount + sum;
      sum = sum * discount + bond.coupon;
    }
    return double2{first * sum, -first * discount * (bond.first_period * sum + discount * derivative)};
  });
}

// A warp for each document, and four dimensions for each lane.
__global__ void average_by_warps(int documents, int quads, const int *__restrict__ starts,
                                 const int *__restrict__ tokens, const float4 *__restrict__ embeddings,
                                 float4 *__restrict__ means) {
  const int document = global_x() / warp_lanes, lane = threadIdx.x % warp_lanes;
  if (document >= documents || lane >= quads) return;
  const int first = starts[document], end = starts[document + 1];
  float4 sum = {};
#pragma unroll 8
  for (int k = first; k < end; k++) {
    const float4 term = embeddings[tokens[k] * quads + lane];
    sum = {sum.x + term.x, sum.y + term.y, sum.z + term.z, sum.w + term.w};
  }
  const float share = 1.0f / (end - first);
  means[document * quads + lane] = {sum.x * share, sum.y * share, sum.z * share, sum.w * share};
}

constexpr int queries = 8, letters = 128;

// Myers's algorithm, for ASCII: two words hold where a column of distances rises and where it falls.
__global__ void find_nearest_by_bits(int names, const char16_t *__restrict__ texts, const int *__restrict__ lengths,
                                     int *__restrict__ distances) {
  __shared__ unsigned places[queries][letters];
  for (int k = threadIdx.x; k < queries * letters; k += block_threads) places[k / letters][k % letters] = 0;
  __syncthreads();
  const int query = threadIdx.x / warp_lanes, place = threadIdx.x % warp_lanes;
  if (place < lengths[query]) atomicAdd(&places[query][texts[query * longest_name + place] % letters], 1U << place);
  __syncthreads();
  const int i = global_x();
  if (i >= names) return;
  const int length = lengths[queries + i];
  unsigned rises[queries], falls[queries] = {};
#pragma unroll
  for (int k = 0; k < queries; k++) rises[k] = ~0U;
  for (int j = 0; j < length; j++) {
    const int letter = texts[(queries + i) * longest_name + j] % letters;
#pragma unroll
    for (int k = 0; k < queries; k++) {
      const unsigned equal = places[k][letter], level = (((equal & rises[k]) + rises[k]) ^ rises[k]) | equal | falls[k];
      const unsigned grows = (falls[k] | ~(level | rises[k])) * 2 + 1, shrinks = (rises[k] & level) * 2;
      rises[k] = shrinks | ~(level | grows);
      falls[k] = grows & level;
    }
  }
  int nearest = INT_MAX;
#pragma unroll
  for (int k = 0; k < queries; k++) {
    const unsigned used = (1U << lengths[k]) - 1;
    nearest = min(nearest, length + __popc(rises[k] & used) - __popc(falls[k] & used));
  }
  distances[i] = nearest;
}

} // namespace

extern "C" int stereo_matching_tuned(Call call) {
  const int width = call.size, height = call.numbers[0];
  if (call.numbers[1] != disparities) return cudaErrorNotSupported;
  const Shape shape = {dim3(blocks_for(width, strip_threads), blocks_for(height, strip_rows)), dim3(strip_threads)};
  return launch(match_strips, shape, call, width, height, call[0], call[1], call[2]);
}

extern "C" int equaliser_tuned(Call call) {
  if (call.numbers[1] != bands) return cudaErrorNotSupported;
  return launch(filter_by_blocks, each(call.numbers[0] * block_threads), call, call.size, call[0], call[1]);
}

extern "C" int bond_yield_tuned(Call call) {
  return launch(find_yields_by_horner, each(call.size), call, call.size, call[0], call[1]);
}

extern "C" int embedding_bag_tuned(Call call) {
  const int dimensions = call.numbers[0];
  if (dimensions % 4 != 0 || dimensions > 4 * warp_lanes) return cudaErrorNotSupported;
  return launch(average_by_warps, each(call.size * warp_lanes), call, call.size, dimensions / 4, call[0], call[1],
                call[2], call[3]);
}

extern "C" int edit_distance_tuned(Call call) {
  if (call.numbers[0] != queries) return cudaErrorNotSupported;
  return launch(find_nearest_by_bits, each(call.size), call, call.size, call[0], call[1], call[2]);
}

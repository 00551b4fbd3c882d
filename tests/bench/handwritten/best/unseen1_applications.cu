// unseen1_applications.cu: tuned forms of that folder of workloads.
#include "unseen1.cuh"

namespace {

constexpr int tile_width = warp_lanes, tile_height = 64, warps = block_threads / warp_lanes;

// Across and then down, through shared memory. An enlarged tile needs at most four more rows than it has.
__global__ void resize_tiles(bicubic::Sizes sizes, const uchar4 *__restrict__ source, uchar4 *__restrict__ target) {
  __shared__ float4 across[tile_height + 4][tile_width];
  const int x = global_x(), first = blockIdx.y * tile_height, end = min(first + tile_height, sizes.height);
  const int top = int(floorf(sizes.v(first))) - 1, bottom = int(floorf(sizes.v(end - 1))) + 2;
  const float u = sizes.u(x);
  const int left = int(floorf(u)) - 1;
  for (int j = top + int(threadIdx.y); j <= bottom; j += warps) {
    const uchar4 *row = source + clamp(j, 0, sizes.source_height - 1) * sizes.source_width;
    float4 sum = {};
#pragma unroll
    for (int i = 0; i < 4; i++)
      bicubic::add(sum, row[clamp(left + i, 0, sizes.source_width - 1)], bicubic::weight(u - (left + i)));
    across[j - top][threadIdx.x] = sum;
  }
  __syncthreads();
  if (x >= sizes.width) return;
  for (int y = first + threadIdx.y; y < end; y += warps) {
    const float v = sizes.v(y);
    const int above = clamp(int(floorf(v)) - 1, top, bottom - 3);
    float4 sum = {};
#pragma unroll
    for (int j = 0; j < 4; j++)
      bicubic::add(sum, across[above + j - top][threadIdx.x], bicubic::weight(v - (above + j)));
    target[y * sizes.width + x] = bicubic::to_pixel(sum);
  }
}

// With an odd number of results for each thread, its wide loads from shared memory meet no bank conflict.
constexpr int tap_quads = 24, per_thread = 5, filter_threads = 128, per_block = per_thread * filter_threads;

__constant__ float taps[4 * tap_quads];

// For a factor of four, so each result starts one quad of samples after the last.
__global__ void decimate_tiles(int length, const float4 *__restrict__ signals, float *__restrict__ results) {
  __shared__ float4 quads[per_block + tap_quads - 1];
  const int first = blockIdx.x * per_block, channel_quads = length + tap_quads - 1, own = threadIdx.x * per_thread;
  for (int k = threadIdx.x; k < per_block + tap_quads - 1; k += filter_threads)
    quads[k] = signals[blockIdx.y * channel_quads + min(first + k, channel_quads - 1)];
  __syncthreads();
  float sums[per_thread] = {};
#pragma unroll
  for (int k = 0; k < per_thread + tap_quads - 1; k++) {
    const float4 quad = quads[own + k];
#pragma unroll
    for (int i = 0; i < per_thread; i++) {
      if (k < i || k - i >= tap_quads) continue;
      const float *last = taps + 4 * (tap_quads - (k - i)) - 1;
      sums[i] = sums[i] + quad.x * last[0] + quad.y * last[-1] + quad.z * last[-2] + quad.w * last[-3];
    }
  }
#pragma unroll
  for (int i = 0; i < per_thread; i++)
    if (first + own + i < length) results[blockIdx.y * length + first + own + i] = sums[i];
}

constexpr int most_nodes = 8;

// Steps back with this many nodes in each lane's registers, until half as many will do.
template <int Nodes> __device__ void roll_back(Put option, Lattice tree, int &step, double *shared) {
  const int first = threadIdx.x % warp_lanes * Nodes;
  double values[Nodes + 1], spots[Nodes];
#pragma unroll
  for (int j = 0; j < Nodes; j++) {
    values[j] = shared[first + j];
    spots[j] = j == 0 ? option.spot * pow(tree.up, 2 * first - step) : spots[j - 1] * tree.up * tree.up;
  }
  for (; step > 0 && step >= Nodes / 2 * warp_lanes; step--) {
    values[Nodes] = __shfl_down_sync(all_lanes, values[0], 1);
#pragma unroll
    for (int j = 0; j < Nodes; j++) {
      spots[j] *= tree.up;
      const double held = tree.if_up * values[j + 1] + tree.if_down * values[j], exercised = option.strike - spots[j];
      values[j] = held > exercised ? held : exercised;
    }
  }
#pragma unroll
  for (int j = 0; j < Nodes; j++) shared[first + j] = values[j];
  __syncwarp();
  if constexpr (Nodes > 1) roll_back<Nodes / 2>(option, tree, step, shared);
}

__global__ void price_by_warps(int count, int steps, const Put *options, double *prices) {
  __shared__ double levels[warps][most_nodes * warp_lanes];
  const int i = global_x() / warp_lanes, first = threadIdx.x % warp_lanes * most_nodes;
  if (i >= count) return;
  const Put option = options[i];
  const Lattice tree(option, steps);
  double *values = levels[threadIdx.x / warp_lanes], spot = option.spot * pow(tree.up, 2 * first - steps);
  for (int j = 0; j < most_nodes; j++, spot *= tree.up * tree.up) values[first + j] = fmax(option.strike - spot, 0.0);
  roll_back<most_nodes>(option, tree, steps, values);
  if (first == 0) prices[i] = values[0];
}

constexpr int features = 28, trees_at_once = 4;

// Half the size, since a right child follows the left one.
struct alignas(8) PackedNode {
  float value;
  short feature, left;
};

__global__ void pack_nodes(int count, const TreeNode *nodes, PackedNode *packed) {
  const int i = global_x();
  if (i < count) packed[i] = {nodes[i].value, short(nodes[i].feature), short(nodes[i].left)};
}

// Each row is a column of shared memory, so that any choice of features meets no bank conflict.
__global__ void predict_from_shared(int count, int trees, int per_tree, const PackedNode *__restrict__ forest,
                                    const float4 *__restrict__ table, float *__restrict__ predictions) {
  __shared__ float rows[features][block_threads];
  const int i = global_x(), own = threadIdx.x;
  if (i >= count) return;
#pragma unroll
  for (int k = 0; k < features; k += 4) {
    const float4 quad = table[(i * features + k) / 4];
    rows[k][own] = quad.x, rows[k + 1][own] = quad.y, rows[k + 2][own] = quad.z, rows[k + 3][own] = quad.w;
  }
  float sum = 0;
  for (int tree = 0; tree < trees; tree += trees_at_once, forest += trees_at_once * per_tree) {
    PackedNode nodes[trees_at_once];
#pragma unroll
    for (int k = 0; k < trees_at_once; k++) nodes[k] = forest[k * per_tree];
    for (bool has_moved = true; has_moved;) {
      has_moved = false;
#pragma unroll
      for (int k = 0; k < trees_at_once; k++) {
        if (nodes[k].feature < 0) continue;
        nodes[k] = forest[k * per_tree + nodes[k].left + (rows[nodes[k].feature][own] > nodes[k].value)];
        has_moved = true;
      }
    }
#pragma unroll
    for (int k = 0; k < trees_at_once; k++) sum += nodes[k].value;
  }
  predictions[i] = sum / trees;
}

constexpr int slabs = 512;

__device__ int edge_counts[slabs];

// Any height has a slab, but only those from -1 to 1 are spread evenly.
__device__ int slab_of(float y) {
  return clamp(int((y + 1) * (slabs / 2)), 0, slabs - 1);
}

// A block lists the edges that meet a horizontal slab: the heights of their ends, where they start, and their slope.
__global__ void list_edges(int corners, const float2 *polygon, float4 *edges) {
  __shared__ int count;
  const int slab = blockIdx.x;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < corners; i += block_threads) {
    const float2 a = polygon[i], b = polygon[i == 0 ? corners - 1 : i - 1];
    if (slab_of(fminf(a.y, b.y)) <= slab && slab <= slab_of(fmaxf(a.y, b.y)))
      edges[slab * corners + atomicAdd(&count, 1)] = {a.y, b.y, a.x, (b.x - a.x) / (b.y - a.y)};
  }
  __syncthreads();
  if (threadIdx.x == 0) edge_counts[slab] = count;
}

__global__ void test_in_slabs(int count, int corners, const float4 *__restrict__ edges,
                              const float2 *__restrict__ points, bool *__restrict__ answers) {
  const int i = global_x();
  if (i >= count) return;
  const float2 point = points[i];
  const int slab = slab_of(point.y), listed = edge_counts[slab];
  bool is_inside = false;
  for (int k = 0; k < listed; k++) {
    const float4 edge = edges[slab * corners + k];
    is_inside ^= (edge.x > point.y) != (edge.y > point.y) && point.x < edge.w * (point.y - edge.x) + edge.z;
  }
  answers[i] = is_inside;
}

} // namespace

extern "C" int bicubic_resize_tuned(Call call) {
  const bicubic::Sizes sizes(call);
  if (sizes.source_height > sizes.height) return cudaErrorNotSupported;
  const dim3 grid(blocks_for(sizes.width, tile_width), blocks_for(sizes.height, tile_height));
  return launch(resize_tiles, {grid, dim3(tile_width, warps)}, call, sizes, call[0], call[1]);
}

extern "C" int decimation_tuned(Call call) {
  if (call.numbers[1] != 4 || call.numbers[2] != 4 * tap_quads) return cudaErrorNotSupported;
  call.once([&] { return set_constant(taps, call[1], call.stream); });
  const Shape shape = {dim3(blocks_for(call.size, per_block), call.numbers[0]), dim3(filter_threads)};
  return launch(decimate_tiles, shape, call, call.size, call[0], call[2]);
}

extern "C" int binomial_tree_tuned(Call call) {
  if (call.numbers[0] >= most_nodes * warp_lanes) return cudaErrorNotSupported;
  return launch(price_by_warps, each(call.size * warp_lanes), call, call.size, call.numbers[0], call[0], call[2]);
}

// The model is packed once, as a library does when it loads one.
extern "C" int decision_forest_tuned(Call call) {
  const int trees = call.numbers[1], per_tree = call.numbers[2];
  if (call.numbers[0] != features || trees % trees_at_once != 0) return cudaErrorNotSupported;
  const PackedNode *forest = call.once([&] {
    PackedNode *packed = allocate<PackedNode>(trees * per_tree);
    launch(pack_nodes, each(trees * per_tree), call, trees * per_tree, call[0], packed);
    return packed;
  });
  return launch(predict_from_shared, each(call.size), call, call.size, trees, per_tree, forest, call[1], call[2]);
}

extern "C" int point_in_polygon_tuned(Call call) {
  const int corners = call.numbers[0];
  return replay<float4>(call, slabs * corners, [&](float4 *edges) {
    launch(list_edges, each(slabs * block_threads), call, corners, call[0], edges);
    launch(test_in_slabs, each(call.size), call, call.size, corners, edges, call[1], call[2]);
  });
}

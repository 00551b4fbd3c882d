/* Calls every kernel of Kernels.cs, on the flavor that the first argument names. It is both C and C++. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "calls_kernels.h"

#define CHECK(condition) check(condition, #condition, __LINE__)
#define RUNS(call) CHECK((call) == HYBRIDIZER_OK)
#define FAILS(call, status, text) CHECK((call) == (status) && strstr(calls_message(), text))

static HybridizerLaunch defaults;

static void check(bool holds, const char *condition, int line) {
  if (holds) return;
  printf("line %d: %s\nlast message: %s\n", line, condition, calls_message());
  exit(1);
}

static void pass_numbers(void) {
  double a[] = {1, 2, 3};
  static const double b[] = {10, 20, 30};
  RUNS(calls_Add(a, 3, b, 3, NULL));
  CHECK(a[0] == 11 && a[2] == 33);
  RUNS(calls_Add(a, 3, a, 3, NULL));
  CHECK(a[0] == 22 && a[2] == 66);

  double sum = 0;
  RUNS(calls_Scalars(true, -3, 65535, INT64_C(1) << 40, 0.5F, -7, &sum, NULL));
  CHECK(sum == 1099511693302.5);

  int32_t narrow = 0;
  int64_t wide = 0;
  RUNS(calls_Shapes_Kernels_Set(&narrow, NULL));
  RUNS(calls_SetWide(&wide, NULL));
  CHECK(narrow == 1 && wide == 2);

  int32_t doubled = 21;
  RUNS(calls_ThroughPointer(&doubled, NULL));
  CHECK(doubled == 42);
}

static void pass_structs(void) {
  calls_Body bodies[] = {{0, {1, 2}, 3, true}, {1, {4, 5}, 6, true}};
  calls_Point by = {10, 20};
  const double scale = 2;
  int32_t moved = 100;
  RUNS(calls_Move(bodies, 2, by, &scale, &moved, NULL));
  CHECK(moved == 101 && bodies[0].Mass == 3 && bodies[1].Mass == 12 && bodies[1].Place.Y == 25 && bodies[1].register_);

  calls_Packed packed[] = {{0, 0}, {1, 10}};
  static calls_Overlay overlay;
  calls_Buffers buffers = {{0, 0, 100}, {{0, 0, 1000}}};
  calls_ValueTuple_Byte_Int64 pair;
  overlay.Tail = 1;
  pair.Item1 = 4;
  pair.Item2 = 10000;
  RUNS(calls_Layouts(packed, 2, &overlay, buffers, pair, NULL));
  CHECK(sizeof packed == 10 && packed[1].Value == 11115 && overlay.Bits == 0x3F800000);
}

static void pass_sequences(void) {
  /* Overlapping spans are one memory, so the first value runs through. */
  int32_t values[] = {1, 2, 3, 4, 5};
  RUNS(calls_Copy(values, 3, values + 1, 3, NULL));
  CHECK(values[3] == 1 && values[4] == 5);
  RUNS(calls_First(values, 4, NULL));
  CHECK(values[0] == 7 && values[3] == 1 && values[4] == 5);
  RUNS(calls_Contradict(values, 1, values + 2, 1, NULL));
  CHECK(values[0] == 8 && values[2] == 9);

  int32_t table[2][3] = {{0}};
  RUNS(calls_Corner(table[0], 2, 3, NULL));
  CHECK(table[1][2] == 23);

  int32_t count = 9;
  RUNS(calls_Count(NULL, 0, &count, NULL));
  CHECK(count == 0);
  FAILS(calls_Count(NULL, 1, &count, NULL), HYBRIDIZER_ERROR_ARGUMENT, "Kernels.Count, argument 'values'");
  FAILS(calls_Count(values, 1, NULL, NULL), HYBRIDIZER_ERROR_ARGUMENT, "'count': the pointer is null");
  FAILS(calls_Count(values, (size_t)1 << 32, &count, NULL), HYBRIDIZER_ERROR_ARGUMENT, "its length");
  FAILS(calls_Corner(values, 1 << 16, 1 << 16, NULL), HYBRIDIZER_ERROR_ARGUMENT, "its length");
}

static void take_results(void) {
  calls_Point points[] = {{1, 2}, {3, 6}}, centre = {0, 0};
  RUNS(calls_Centre(points, 2, &centre, NULL));
  FAILS(calls_Centre(points, 0, &centre, NULL), HYBRIDIZER_FAULTED, "InvalidOperationException");
  CHECK(centre.X == 2 && centre.Y == 4);

  calls_Wide wide = calls_Wide_Small;
  RUNS(calls_Widen(calls_Tint_Last, true, &wide, NULL));
  CHECK(wide == calls_Wide_Top && calls_Wide_Large == INT64_C(1) << 40 && calls_Tint_Green == 1);
}

static void own_device_memory(void) {
  double values[] = {1, 2};
  void *memory = NULL;
  HybridizerLaunch launch = defaults;
  launch.device_arrays = 1;
  RUNS(calls_allocate(&memory, sizeof values, NULL));
  RUNS(calls_Add((double *)memory, 2, values, 2, &launch));
  RUNS(calls_Add((double *)memory, 2, values, 2, &launch));
  RUNS(calls_copy(values, memory, sizeof values, NULL));
  RUNS(calls_free(memory, NULL));
  CHECK(values[0] == 2 && values[1] == 4);
  FAILS(calls_allocate(&memory, SIZE_MAX / 4, NULL), HYBRIDIZER_ERROR_MEMORY, "cannot allocate");
}

static void give_a_shape(void) {
  int32_t seen = 0;
  HybridizerLaunch launch = defaults;
  launch.grid[0] = 5;
  FAILS(calls_Shape(&seen, 1, &launch), HYBRIDIZER_ERROR_SHAPE, "block");
  launch.block[0] = 4;
  launch.block[1] = 3;
  RUNS(calls_Shape(&seen, 1, &launch));
  CHECK(seen == 543);
}

static void fault(void) {
  int32_t values[2] = {0, 0};
  FAILS(calls_Store(values, 2, 2, NULL), HYBRIDIZER_FAULTED,
        "IndexOutOfRangeException: Index 2 is outside the bounds of length 2");
  puts(calls_message());
  FAILS(calls_Store(values, 2, -1, NULL), HYBRIDIZER_FAULTED, "System.ArgumentException: négatif");
  RUNS(calls_Store(values, 2, 1, NULL));
  CHECK(values[1] == 1);
}

#ifdef WITH_CUDA_RUNTIME
#include <cuda_runtime_api.h>

static void use_the_device(void) {
  double a[] = {1, 2, 3};
  const double b[] = {10, 20, 30};
  void *memory = NULL;
  cudaStream_t stream = NULL;
  CHECK(cudaMalloc(&memory, sizeof a) == cudaSuccess && cudaStreamCreate(&stream) == cudaSuccess);
  CHECK(cudaMemcpyAsync(memory, a, sizeof a, cudaMemcpyHostToDevice, stream) == cudaSuccess);

  HybridizerLaunch launch = defaults;
  launch.stream = stream;
  launch.device_arrays = 1;
  RUNS(calls_Add((double *)memory, 3, b, 3, &launch));
  launch.device_arrays = HYBRIDIZER_ALL_ARRAYS;
  RUNS(calls_Add((double *)memory, 3, (double *)memory, 3, &launch));
  CHECK(cudaMemcpyAsync(a, memory, sizeof a, cudaMemcpyDeviceToHost, stream) == cudaSuccess);
  RUNS(calls_synchronize(&launch));
  CHECK(a[0] == 22 && a[2] == 66);

  float filled[4];
  RUNS(calls_Fill((float *)memory, 4, NULL));
  CHECK(cudaMemcpy(filled, memory, sizeof filled, cudaMemcpyDeviceToHost) == cudaSuccess && filled[3] == 3);

  /* This launch does not wait, so its fault comes later. */
  RUNS(calls_Store((int32_t *)memory, 2, 5, &launch));
  FAILS(calls_synchronize(&launch), HYBRIDIZER_FAULTED, "Index 5");
  RUNS(calls_synchronize(NULL));

  launch.device = 1000;
  FAILS(calls_Store((int32_t *)memory, 2, 0, &launch), HYBRIDIZER_ERROR_DEVICE, "GPU 1000");
}
#else
/* On the CPU, device memory is the host's. */
static void use_the_device(void) {
  int32_t values[] = {1, 2};
  HybridizerLaunch launch = defaults;
  launch.device_arrays = HYBRIDIZER_ALL_ARRAYS;
  RUNS(calls_First(values, 2, &launch));
  RUNS(calls_synchronize(&launch));
  CHECK(values[0] == 7 && values[1] == 2);

  float filled[4];
  RUNS(calls_Fill(filled, 4, NULL));
  CHECK(filled[3] == 3);
}
#endif

int main(int argc, char **argv) {
  CHECK(argc == 2 && calls_flavor() && strcmp(calls_flavor(), argv[1]) == 0);
  pass_numbers();
  pass_structs();
  pass_sequences();
  take_results();
  own_device_memory();
  give_a_shape();
  fault();
  use_the_device();
  puts("DONE");
  return 0;
}

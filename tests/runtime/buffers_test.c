/* buffers_test.c: what a launch copies, and where it puts addresses. */
#include "harness.h"

#include <stdlib.h>

/* Packed, just either side of the ring's threshold, and in many chunks with a ragged end. */
static const int32_t lengths[] = {1, 1000, 32767, 32768, 100001, 2500003};

TEST(copies_any_size) {
  assert_true(adds_rightly(KERNEL_add, 0, (HybShape){0}));
  for (size_t i = 0; i < COUNT_OF(lengths); i++) assert_true(adds_rightly(KERNEL_add, lengths[i], (HybShape){0}));
}

TEST(empty_buffers_have_addresses_of_their_own) {
  Call call = {.kernel = KERNEL_add};
  assert_ok(call_run(&call));
  assert_non_null(call.buffers[0].address);
  assert_non_null(call.buffers[1].address);
  assert_ptr_not_equal(call.buffers[0].address, call.buffers[1].address);
  assert_ptr_equal(call.arguments.second.data, call.buffers[1].address);
}

enum { ROWS = 900, ROW_LENGTH = 701 };

/* An image whose statics, at offset 16, hold an array that starts 8 bytes into the last of many rows. */
typedef struct {
  HybArray image[2];
  int32_t rows[ROWS][ROW_LENGTH];
  HybBuffer buffers[1 + ROWS];
  HybRelocation relocation;
  TestArguments arguments;
  HybLaunch launch;
} Graph;

static Graph *new_graph(void) {
  Graph *graph = new_array(1, sizeof *graph);
  graph->image[1].length = 10;
  graph->buffers[0] = (HybBuffer){.host = graph->image, .size = sizeof graph->image, .flags = BOTH_WAYS};
  for (int32_t i = 0; i < ROWS; i++) {
    for (int32_t j = 0; j < ROW_LENGTH; j++) graph->rows[i][j] = i + j;
    int32_t flags = i % 3 == 1 ? READ_ONLY : BOTH_WAYS;
    graph->buffers[1 + i] = (HybBuffer){.host = graph->rows[i], .size = sizeof graph->rows[i], .flags = flags};
  }
  graph->relocation = (HybRelocation){.place = 0, .place_offset = 16, .target = ROWS, .target_offset = 8};
  graph->arguments = (TestArguments){.count = 1000, .choice = 3};
  graph->launch = (HybLaunch){.satellite = satellite,
                              .entry_point = KERNEL_follow_statics,
                              .flags = HYB_LAUNCH_DEFAULT_SHAPE,
                              .arguments = &graph->arguments,
                              .buffers = graph->buffers,
                              .buffer_count = 1 + ROWS,
                              .relocations = &graph->relocation,
                              .relocation_count = 1,
                              .statics_offset = 16};
  return graph;
}

TEST(follows_an_image_to_one_of_many_rows) {
  Graph *graph = new_graph();
  HybLaunchResult result;
  assert_ok(hyb_launch(&graph->launch, &result));
  assert_ptr_equal(graph->image[1].data, (uint8_t *)graph->buffers[ROWS].address + 8);
  for (int32_t i = 0; i < ROWS; i++) {
    assert_true(!satellite_is_cuda() || (uintptr_t)graph->buffers[1 + i].address % 256 == 0);
    for (int32_t j = 0; j < ROW_LENGTH; j++)
      assert_int_equal(graph->rows[i][j], i + j + (i == ROWS - 1 && j == 5 ? 1000 : 0));
  }
  free(graph);
}

static void assert_refused(Graph *graph, const char *cause) {
  HybLaunchResult result;
  assert_int_equal(hyb_launch(&graph->launch, &result), HYB_ERROR_ARGUMENT);
  assert_message_has(cause);
  free(graph);
}

TEST(refuses_a_malformed_launch) {
  Graph *graph = new_graph();
  graph->launch.entry_point = hyb_satellite_manifest(satellite)->entry_point_count;
  assert_refused(graph, "no entry point");
  (graph = new_graph())->relocation.place_offset = 25;
  assert_refused(graph, "relocation 0");
  (graph = new_graph())->relocation.target = 1 + ROWS;
  assert_refused(graph, "relocation 0");
  (graph = new_graph())->buffers[4].size = -1;
  assert_refused(graph, "buffer 4");
  (graph = new_graph())->buffers[5].flags = HYB_BUFFER_DOWNLOAD;
  assert_refused(graph, "buffer 5");
  (graph = new_graph())->launch.statics_buffer = -2;
  assert_refused(graph, "statics");
}

int run_buffer_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(copies_any_size),
      cmocka_unit_test(empty_buffers_have_addresses_of_their_own),
      cmocka_unit_test(follows_an_image_to_one_of_many_rows),
      cmocka_unit_test(refuses_a_malformed_launch),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

TEST(copies_more_than_4_gib) {
  assert_true(adds_rightly(KERNEL_add, (1 << 29) + 12345, (HybShape){0}));
}

int run_huge_array_tests(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(copies_more_than_4_gib)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

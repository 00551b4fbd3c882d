/* stores_test.c: a launch changes only the bytes that its kernel stored, and all of them, even after a fault. */
#include "harness.h"
#include "support/changes.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Compared on the host, just either side of the ring's threshold, and in many chunks. */
static const int32_t sizes[] = {1, 4099, 262143, 262144, 5000011};

/* Adds 1 to every `step`th byte from `first` on, up to `end`. */
static Call stepping(uint8_t *bytes, int32_t size, int32_t first, int32_t end, int32_t step) {
  Call call = {.kernel = KERNEL_step_bytes, .arguments = {.from = first, .to = end, .count = step}};
  call_pass(&call, 0, bytes, size, 1, BOTH_WAYS);
  return call;
}

typedef struct {
  volatile uint8_t *bytes;
  int32_t size;
  _Atomic bool stops;
  uint8_t passes;
} Writer;

/* Adds 1 to the two bytes after each third, again and again. */
static void *write_between(void *argument) {
  Writer *writer = argument;
  for (; !writer->stops; writer->passes++)
    for (int32_t i = 0; i < writer->size; i++)
      if (i % 3 != 0) writer->bytes[i]++;
  return NULL;
}

TEST(another_threads_bytes_stay) {
  enum { LAUNCHES = 8 };
  for (size_t k = 0; k < COUNT_OF(sizes); k++) {
    uint8_t *memory = new_array((size_t)sizes[k] + k, 1);
    uint8_t *bytes = memory + k; /* at each alignment */
    Writer writer = {.bytes = bytes, .size = sizes[k]};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, write_between, &writer), 0);
    Call call = stepping(bytes, sizes[k], 0, sizes[k], 3);
    for (int i = 0; i < LAUNCHES; i++) assert_ok(call_run(&call));
    writer.stops = true;
    pthread_join(thread, NULL);
    for (int32_t i = 0; i < sizes[k]; i++) assert_int_equal(bytes[i], i % 3 == 0 ? LAUNCHES : writer.passes);
    assert_int_equal(bytes[sizes[k]], 0);
    free(memory);
  }
}

/* The host's bytes differ from both versions, so each store shows. */
static void assert_merges(int32_t skew, int32_t unit, int32_t sparseness) {
  enum { SIZE = 5 * CHANGES_LINE_BYTES + 24, OLD = 1, NEW = 2, HOSTS = 3 };
  uint8_t snapshot[SIZE], now[SIZE];
  uint64_t masks[SIZE / CHANGES_LINE_BYTES + 1] = {0};
  _Alignas(CHANGES_LINE_BYTES) uint8_t hosts[2][8 * CHANGES_LINE_BYTES];
  memset(snapshot, OLD, SIZE);
  memset(hosts, HOSTS, sizeof hosts);
  for (int32_t i = 0; i < SIZE; i++) {
    now[i] = i * i / 3 % sparseness == 0 ? NEW : OLD;
    masks[i / CHANGES_LINE_BYTES] |= (uint64_t)(now[i] == NEW) << i % CHANGES_LINE_BYTES;
  }
  ChangeHints hints = {(uint8_t)unit, .is_large = skew % 16 == 0};
  changes_merge(hosts[0] + skew, now, snapshot, SIZE, hints);
  changes_store(hosts[1] + skew, now, masks, SIZE, hints);
  for (size_t way = 0; way < COUNT_OF(hosts); way++) {
    for (int32_t i = -skew; i < (int32_t)sizeof *hosts - skew; i++) {
      bool may_be_stored = i >= 0 && i < SIZE && memchr(now + (i - i % unit), NEW, (size_t)unit) != NULL;
      uint8_t found = hosts[way][skew + i];
      assert_true(may_be_stored ? found == now[i] || (found == HOSTS && now[i] == OLD) : found == HOSTS);
    }
  }
}

TEST(only_units_with_a_change_are_stored) {
  for (int32_t skew = 0; skew < CHANGES_LINE_BYTES; skew++)
    for (int32_t unit = 1; unit <= 8; unit *= 2)
      for (int32_t sparseness = 1; sparseness < 40; sparseness += 3) assert_merges(skew, unit, sparseness);
}

TEST(a_read_only_page_is_not_written) {
  int32_t page = (int32_t)sysconf(_SC_PAGESIZE);
  for (int32_t size = 3 * page; size < 4000000; size *= 16) {
    uint8_t *bytes = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(bytes, (size_t)page, PROT_READ) | mprotect(bytes + size - page, (size_t)page, PROT_READ),
                     0);
    Call call = stepping(bytes + 5, size - 5, page - 5, size - page - 5, 1);
    assert_ok(call_run(&call));
    for (int32_t i = 0; i < size; i++) assert_int_equal(bytes[i], i >= page && i < size - page);
    munmap(bytes, (size_t)size);
  }
}

TEST(all_stores_ahead_of_a_fault_come_back) {
  for (size_t k = 0; k < COUNT_OF(sizes); k++) {
    uint8_t *bytes = new_array((size_t)sizes[k], 1);
    Call call = stepping(bytes, sizes[k], 0, INT32_MAX, 7);
    assert_int_equal(call_run(&call), HYB_FAULTED);
    for (int32_t i = 0; i < sizes[k]; i++) assert_int_equal(bytes[i], i % 7 == 0);
    free(bytes);
  }
}

TEST(an_undone_trial_brings_nothing_back) {
  for (size_t k = 0; k < COUNT_OF(sizes); k++) {
    uint8_t *bytes = new_array((size_t)sizes[k], 1);
    Call call = stepping(bytes, sizes[k], 0, sizes[k], 7);
    call.flags = HYB_LAUNCH_TRIAL;
    call.arguments.choice = 1;
    assert_int_equal(call_run(&call), HYB_FAULTED);
    call.arguments.choice = 0;
    assert_ok(call_run(&call));
    for (int32_t i = 0; i < sizes[k]; i++) assert_int_equal(bytes[i], i % 7 == 0);
    free(bytes);
  }
}

static bool compares_on_double(void) {
  return satellite_is_cuda() && double_counts() != NULL && getenv("HYBRIDIZER_POOL") == NULL &&
         getenv("CUDA_DISABLE_PTX_JIT") == NULL;
}

TEST(what_has_not_changed_stays_on_the_device) {
  enum { SIZE = 8 << 20 };
  uint8_t *pinned = NULL;
  assert_int_equal(hyb_cuda_malloc_host((void **)&pinned, SIZE), 0);
  memset(pinned, 0, SIZE);
  Call call = stepping(pinned, SIZE, 0, SIZE, SIZE / 8);
  if (compares_on_double()) double_counts()->downloaded_bytes = 0;
  assert_ok(call_run(&call));
  if (compares_on_double()) assert_in_range(double_counts()->downloaded_bytes, 8, SIZE / 500);
  for (int32_t i = 0; i < SIZE; i++) assert_int_equal(pinned[i], i % (SIZE / 8) == 0);
  assert_int_equal(hyb_cuda_free_host(pinned), 0);
}

TEST(a_private_buffer_needs_no_comparison) {
  enum { SIZE = 1 << 20 };
  uint8_t *bytes = new_array(SIZE, 1);
  Call call = stepping(bytes, SIZE, 0, SIZE, 7);
  call.buffers[0].flags |= HYB_BUFFER_PRIVATE;
  if (compares_on_double()) double_counts()->comparisons = 0;
  assert_ok(call_run(&call));
  if (compares_on_double()) assert_int_equal(double_counts()->comparisons, 0);
  for (int32_t i = 0; i < SIZE; i++) assert_int_equal(bytes[i], i % 7 == 0);
  free(bytes);
}

int run_store_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(another_threads_bytes_stay),
      cmocka_unit_test(only_units_with_a_change_are_stored),
      cmocka_unit_test(a_read_only_page_is_not_written),
      cmocka_unit_test(all_stores_ahead_of_a_fault_come_back),
      cmocka_unit_test(an_undone_trial_brings_nothing_back),
      cmocka_unit_test(what_has_not_changed_stays_on_the_device),
      cmocka_unit_test(a_private_buffer_needs_no_comparison),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

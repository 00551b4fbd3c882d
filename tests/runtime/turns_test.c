/* turns_test.c: which launches wait for each other. The double has two GPUs here, and 64 MiB. */
#include "harness.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { CPU = -1, SIZE = 1000, MEGABYTE = 1 << 20, A_WHILE = 150, LONG_ENOUGH = 30000 };

static HybSatellite *cpu_satellite;
static uint8_t *data;

static int set_up(__attribute__((unused)) void **state) {
  data = new_array(64, MEGABYTE);
  return hyb_satellite_load("Tests_OMP.dll", NULL, &cpu_satellite) != HYB_OK;
}

static int tear_down(__attribute__((unused)) void **state) {
  free(data);
  return 0;
}

/* A launch on a thread of its own, whose kernel waits at a gate. */
typedef struct {
  int32_t device;
  int32_t offset, size;
  int32_t flags;
  TestGate gate;
  pthread_t thread;
  HybStatus status;
} Visitor;

static void *visit(void *argument) {
  Visitor *visitor = argument;
  Call call = {.kernel = KERNEL_wait_at_gate, .arguments.from = (intptr_t)&visitor->gate};
  if (visitor->device == CPU)
    call.satellite = cpu_satellite;
  else
    hyb_exchange_device(visitor->device);
  call_pass(&call, 0, data + visitor->offset, visitor->size, 1, visitor->flags);
  visitor->status = call_run(&call);
  return NULL;
}

static bool reaches_gate(Visitor *visitor, int milliseconds) {
  assert_int_equal(pthread_create(&visitor->thread, NULL, visit, visitor), 0);
  for (int i = 0; i < milliseconds && visitor->gate.is_reached == 0; i++) usleep(1000);
  return visitor->gate.is_reached != 0;
}

static void let_pass(Visitor *visitor) {
  visitor->gate.is_open = 1;
  pthread_join(visitor->thread, NULL);
  assert_int_equal(visitor->status, HYB_OK);
}

static Visitor on(int32_t device, int32_t offset, int32_t flags) {
  return (Visitor){.device = device, .offset = offset, .size = SIZE, .flags = flags};
}

static void assert_second_waits(bool waits, Visitor first, Visitor second) {
  assert_true(reaches_gate(&first, LONG_ENOUGH));
  bool has_waited = !reaches_gate(&second, waits ? A_WHILE : LONG_ENOUGH);
  let_pass(&first);
  let_pass(&second);
  assert_int_equal(has_waited, waits);
}

TEST(conflicting_launches_take_turns) {
  assert_second_waits(true, on(0, 0, BOTH_WAYS), on(0, SIZE - 1, BOTH_WAYS));
  assert_second_waits(true, on(0, SIZE - 1, BOTH_WAYS), on(1, 0, READ_ONLY));
  assert_second_waits(true, on(0, 0, READ_ONLY), on(CPU, 0, BOTH_WAYS));
  assert_second_waits(true, on(CPU, 0, BOTH_WAYS), on(1, 0, BOTH_WAYS));
}

TEST(others_run_together) {
  assert_second_waits(false, on(0, 0, BOTH_WAYS), on(0, SIZE, BOTH_WAYS));
  assert_second_waits(false, on(0, SIZE, BOTH_WAYS), on(CPU, 0, BOTH_WAYS));
  assert_second_waits(false, on(0, 0, READ_ONLY), on(1, 0, READ_ONLY));
  assert_second_waits(false, on(CPU, 0, BOTH_WAYS), on(CPU, 0, BOTH_WAYS));
}

TEST(readers_cannot_starve_a_writer) {
  Visitor reader = on(0, 0, READ_ONLY);
  Visitor writer = on(0, 0, BOTH_WAYS);
  assert_true(reaches_gate(&reader, LONG_ENOUGH));
  assert_false(reaches_gate(&writer, A_WHILE));
  /* On a busy machine the writer may not be in line yet. */
  Visitor later = on(0, 0, READ_ONLY);
  for (int tries = 0; reaches_gate(&later, A_WHILE); tries++, later = on(0, 0, READ_ONLY)) {
    let_pass(&later);
    assert_true(tries < LONG_ENOUGH);
  }
  later.gate.is_open = 1;
  let_pass(&reader);
  let_pass(&writer);
  let_pass(&later);
}

TEST(a_snapshot_costs_no_other_launch_its_memory) {
  Visitor first = {.size = 14 * MEGABYTE, .flags = BOTH_WAYS};
  Visitor second = {.offset = 14 * MEGABYTE, .size = 44 * MEGABYTE, .flags = BOTH_WAYS};
  assert_second_waits(true, first, second);
}

int run_turn_tests(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(conflicting_launches_take_turns),
      cmocka_unit_test(others_run_together),
      cmocka_unit_test(readers_cannot_starve_a_writer),
      cmocka_unit_test(a_snapshot_costs_no_other_launch_its_memory),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}

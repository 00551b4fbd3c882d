/* workers_test.c: the CPU's workers under many callers. It runs with four of them. */
#include "harness.h"
#include "support/workers.h"
#include "system/system.h"

#include <pthread.h>

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

enum { WORKERS = 4, CALLERS = 12 };

typedef struct Job {
  void (*step)(struct Job *job, uint64_t index);
  atomic_int in_use[WORKERS], arrived, helpers;
  _Atomic uint64_t sum;
} Job;

static atomic_int mistakes, threads_seen, flag;

static void work(const void *argument, int32_t worker, HybShare *share) {
  static _Thread_local bool is_seen;
  Job *job = (Job *)argument;
  if (!is_seen && worker > 0) is_seen = ++threads_seen;
  mistakes += job->in_use[worker]++ != 0 || workers_current() != worker;
  for (HybRange range; range = workers_take(share), range.begin < range.end; job->helpers |= 1 << worker)
    for (uint64_t index = range.begin; index < range.end; index++) {
      if (job->step != NULL) job->step(job, index);
      job->sum += index + 1;
    }
  job->in_use[worker]--;
}

/* Gives a bit for each worker that took part. */
static int run(uint64_t count, void (*step)(Job *, uint64_t)) {
  Job job = {.step = step};
  workers_spread(count, work, &job);
  mistakes += job.sum != count * (count + 1) / 2;
  return job.helpers;
}

static void run_together(int count, void *(*caller)(void *)) {
  pthread_t threads[CALLERS];
  for (int i = 0; i < count; i++) assert_int_equal(pthread_create(&threads[i], NULL, caller, NULL), 0);
  for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
  assert_int_equal(mistakes, 0);
}

static void meet(Job *job, uint64_t index) {
  (void)index;
  for (job->arrived++; job->arrived < WORKERS;) system_sleep(0);
}

static void *run_short_loops(void *unused) {
  for (uint64_t count = 1; count < 600; count++) run(count, NULL);
  return unused;
}

static void *run_meetings(void *unused) {
  for (int round = 0; round < 5; round++) run(WORKERS, meet);
  return unused;
}

TEST(callers_share_the_workers) {
  assert_int_equal(workers_count(), WORKERS);
  run_together(CALLERS, run_short_loops);
  /* A busy machine may hold up a caller for long enough to bring in a team of spares. */
  assert_true(threads_seen <= 2 * (WORKERS - 1));
}

TEST(iterations_meet_under_many_callers) {
  run_together(CALLERS, run_meetings);
}

static void await_flag(Job *job, uint64_t index) {
  meet(job, index);
  for (flag++; flag > 0;) system_sleep(1);
}

static void *hold_all_workers(void *unused) {
  run(WORKERS, await_flag);
  return unused;
}

static void while_workers_are_held(void (*action)(void)) {
  pthread_t holder;
  flag = 0;
  assert_int_equal(pthread_create(&holder, NULL, hold_all_workers, NULL), 0);
  while (flag < WORKERS) system_sleep(1);
  action();
  flag = 0;
  pthread_join(holder, NULL);
  assert_int_equal(mistakes, 0);
}

static void run_one_meeting(void) {
  run(WORKERS, meet);
}

TEST(iterations_meet_while_another_loop_waits_for_them) {
  while_workers_are_held(run_one_meeting);
}

static void doze_until_flag(Job *job, uint64_t index) {
  (void)job, (void)index;
  if (flag == 0) system_sleep(1);
}

static void doze_until_helped(Job *job, uint64_t index) {
  if (job->helpers > 1) flag = 1;
  doze_until_flag(job, index);
}

static void *run_long_loop(void *unused) {
  run(4000, doze_until_flag);
  return unused;
}

TEST(loops_take_turns) {
  pthread_t earlier;
  flag = 0;
  assert_int_equal(pthread_create(&earlier, NULL, run_long_loop, NULL), 0);
  system_sleep(20);
  /* Alone, it would be over long before the other. */
  assert_true(run(500, doze_until_helped) > 1);
  pthread_join(earlier, NULL);
  assert_int_equal(mistakes, 0);
}

#ifndef _WIN32
static void meet_in_a_child(void) {
  pid_t child = fork();
  if (child == 0) {
    alarm(60);
    run_one_meeting();
    _exit(mistakes);
  }
  int status = -1;
  waitpid(child, &status, 0);
  mistakes += status != 0;
}

TEST(a_forked_child_gets_workers) {
  meet_in_a_child();
  while_workers_are_held(meet_in_a_child);
}
#endif

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(callers_share_the_workers),
      cmocka_unit_test(iterations_meet_under_many_callers),
      cmocka_unit_test(iterations_meet_while_another_loop_waits_for_them),
      cmocka_unit_test(loops_take_turns),
#ifndef _WIN32
      cmocka_unit_test(a_forked_child_gets_workers),
#endif
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

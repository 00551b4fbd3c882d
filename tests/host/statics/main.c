/* Prints what Program.cs prints, and checks what only a C host has. */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "statics_kernels.h"

#define CHECK(condition) check(condition, #condition, __LINE__)
#define RUNS(call) CHECK((call) == HYBRIDIZER_OK)

enum { THREADS = 4, ROUNDS = 500 };

static void check(bool holds, const char *condition, int line) {
  if (holds) return;
  printf("line %d: %s\nlast message: %s\n", line, condition, statics_message());
  exit(1);
}

static void print_as_dotnet(void) {
  int64_t results[5];
  RUNS(statics_Tables(results, 5, NULL));
  for (int i = 0; i < 5; i++) printf("%" PRId64 "\n", results[i]);
  RUNS(statics_Lookups(2, NULL));
  RUNS(statics_Library((int32_t[]){5, 3, 8, 1, 9}, 5, NULL));
  for (int i = 0; i < 3; i++) {
    RUNS(statics_Advance(results, NULL));
    printf("%" PRId64 "\n", results[0]);
  }
  for (int i = 0; i < 1003; i++) RUNS(statics_Record(i, i / 8.0, NULL));
  RUNS(statics_Report(NULL));
  RUNS(statics_Print(1234.5678, statics_Side_Left | statics_Side_Right, NULL));
  RUNS(statics_Print(-0.1, statics_Side_Top, NULL));
  for (int i = 0; i < 3; i++) {
    CHECK(statics_Refuse(i, 2.25, NULL) == HYBRIDIZER_FAULTED);
    const char *place = strstr(statics_message(), " At ");
    CHECK(place && strstr(place, "Kernels.cs("));
    printf("%.*s%s\n", (int)(place - statics_message()), statics_message(),
           strstr(place, "(0, 0, 0).") + strlen("(0, 0, 0)."));
  }
  CHECK(statics_Refuse(3, 0, NULL) == HYBRIDIZER_FAULTED && strstr(statics_message(), "System.FormatException"));
  CHECK(strstr(statics_message(), "Kernels.cs(") != NULL);
}

static void *count(void *unused) {
  int32_t total = 0;
  for (int i = 0; i < ROUNDS; i++) {
    RUNS(statics_Count(1, &total, NULL));
    RUNS(statics_Record(i, 0, NULL));
  }
  return unused;
}

static void take_turns(void) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) CHECK(pthread_create(&threads[i], NULL, count, NULL) == 0);
  for (int i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
  int32_t total = 0;
  RUNS(statics_Count(0, &total, NULL));
  CHECK(total == THREADS * ROUNDS);
}

static void ask_the_machine(void) {
  int64_t first[3], second[3];
  RUNS(statics_Moment(first, 3, NULL));
  RUNS(statics_Moment(second, 3, NULL));
  int64_t seconds = (second[1] - INT64_C(621355968000000000)) / 10000000;
  CHECK(first[0] != second[0] && first[1] < second[1] && llabs(seconds - time(NULL)) < 60 && first[2] > 0);
}

static void lend_an_array(void) {
  int32_t values[1] = {0};
  for (int i = 0; i < 2; i++) {
    bool had_none = false;
    CHECK(statics_Keep(values, 1, &had_none, NULL) == HYBRIDIZER_FAULTED && had_none);
    CHECK(strstr(statics_message(), "store a copy. At") != NULL);
  }
}

int main(void) {
  print_as_dotnet();
  take_turns();
  ask_the_machine();
  lend_an_array();
  puts("DONE");
  return 0;
}

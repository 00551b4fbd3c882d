/* cmocka.h: the part of cmocka's interface that tests/runtime uses, since nobody packages it for MinGW. */
#ifndef TESTS_CMOCKA_H
#define TESTS_CMOCKA_H

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern jmp_buf test_failed; /* in posix.c */

#define print_message printf
#define print_error(...) fprintf(stderr, __VA_ARGS__)
#define fail_msg(...) (printf("%s:%d: ", __FILE__, __LINE__), printf(__VA_ARGS__), puts(""), longjmp(test_failed, 1))
#define fail() fail_msg("failed")

#define assert_true(condition) ((condition) ? (void)0 : fail_msg("not true: %s", #condition))
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(first, second) assert_true((const void *)(first) == (const void *)(second))
#define assert_ptr_not_equal(first, second) assert_true((const void *)(first) != (const void *)(second))
#define assert_int_not_equal(first, second) assert_true((uintmax_t)(first) != (uintmax_t)(second))
#define assert_string_equal(first, second) assert_true(strcmp(first, second) == 0)
#define assert_memory_equal(first, second, size) assert_true(memcmp(first, second, size) == 0)
#define assert_in_range(value, least, most)                                                                            \
  do {                                                                                                                 \
    uintmax_t found_ = (uintmax_t)(value), least_ = (uintmax_t)(least), most_ = (uintmax_t)(most);                     \
    if (found_ < least_ || found_ > most_) fail_msg("%s is %jd, not %jd to %jd", #value, found_, least_, most_);       \
  } while (0)
#define assert_int_equal(value, expected)                                                                              \
  do {                                                                                                                 \
    uintmax_t expected_ = (uintmax_t)(expected);                                                                       \
    assert_in_range(value, expected_, expected_);                                                                      \
  } while (0)

typedef int (*Fixture)(void **state);

struct CMUnitTest {
  const char *name;
  void (*run)(void **state);
  Fixture set_up, tear_down;
};

#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)
#define cmocka_unit_test_setup_teardown(test, set_up, tear_down)                                                       \
  { #test, test, set_up, tear_down }
#define cmocka_run_group_tests(tests, set_up, tear_down)                                                               \
  run_group(tests, sizeof(tests) / sizeof *(tests), set_up, tear_down)

static inline int count_failure(const struct CMUnitTest *test, void **state) {
  puts(test->name);
  fflush(stdout);
  if (setjmp(test_failed)) return 1;
  assert_true(!test->set_up || test->set_up(state) == 0);
  test->run(state);
  return test->tear_down && test->tear_down(state) != 0;
}

static inline int run_group(const struct CMUnitTest *tests, size_t count, Fixture set_up, Fixture tear_down) {
  void *state = NULL;
  int failures = set_up && set_up(&state) != 0;
  for (size_t i = 0; i < count; i++) failures += count_failure(&tests[i], &state);
  return failures + (tear_down && tear_down(&state) != 0);
}

#endif

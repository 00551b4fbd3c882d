// Calls kernels of Kernels.cs through the C++ header. It is C++11, and from C++20 on also passes std::span.
#include <array>
#include <cstdio>
#include <cstdlib>
#if __cplusplus >= 202002L
#include <span>
#endif

#include "calls_kernels.hpp"

#define CHECK(condition) check(condition, #condition, __LINE__)
#define THROWS(call, wanted, text)                                                                                     \
  try {                                                                                                                \
    call;                                                                                                              \
    check(false, #call, __LINE__);                                                                                     \
  } catch (const hybridizer::Error &error) {                                                                           \
    CHECK(error.status() == (wanted) && std::strstr(error.what(), text));                                              \
  }

static void check(bool holds, const char *condition, int line) {
  if (holds) return;
  std::printf("line %d: %s\nlast message: %s\n", line, condition, calls_message());
  std::exit(1);
}

static void pass_containers() {
  std::vector<double> a = {1, 2};
  const std::array<double, 2> b = {{10, 20}};
  double c[] = {100, 200};
  calls_Add(a, b);
  calls_Add(a, c);
  calls_Add({a.data() + 1, 1}, {c, 1});
  CHECK(a[0] == 111 && a[1] == 322);
#if __cplusplus >= 202002L
  calls_Add(std::span(c).first(1), std::span(b));
  CHECK(c[0] == 110 && c[1] == 200);
#endif

  const std::vector<calls_Point> points = {{1, 2}, {3, 6}};
  CHECK(calls_Centre(points).Y == 4 && calls_Widen(calls_Tint_Red, true) == calls_Wide_Large);

  std::vector<int32_t> table(6);
  int32_t count = 0;
  calls_Corner(table, 2, 3);
  calls_Count(table, count);
  CHECK(table[5] == 23 && count == 6);
  THROWS(calls_Corner(table, 3, 3), HYBRIDIZER_ERROR_ARGUMENT, "'table' has fewer elements")
  THROWS(calls_Store(table, 6), HYBRIDIZER_FAULTED, "IndexOutOfRangeException: Index 6")
}

static void own_buffers() {
  const std::vector<double> values = {1, 2, 3};
  calls_DeviceBuffer<double> sums(3), terms(values);
  calls_Add(sums, terms);
  calls_Add(sums.subspan(1, 2), values);
  calls_synchronize();

  std::vector<calls_DeviceBuffer<double>> all;
  all.push_back(std::move(sums));
  terms = std::move(all[0]);
  CHECK(all[0].size() == 0 && terms.to_vector() == (std::vector<double>{1, 3, 5}));
  THROWS(terms.copy_from(all[0]), HYBRIDIZER_ERROR_ARGUMENT, "differ in size")
  THROWS(terms.subspan(2, 2), HYBRIDIZER_ERROR_ARGUMENT, "out of range")
  THROWS(calls_DeviceBuffer<double>(SIZE_MAX / 16), HYBRIDIZER_ERROR_MEMORY, "cannot allocate")
}

int main() try {
  pass_containers();
  own_buffers();
  std::puts("DONE");
} catch (const hybridizer::Error &error) {
  std::puts(error.what());
  return 1;
}

#include "profile/profile_report.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Advice is due from these on. */
enum { MANY_REPEATS = 10, MANY_LAUNCHES = 1000 };
#define SHORT_MILLISECONDS 0.02
#define LONG_MILLISECONDS 1.0

typedef struct {
  char text[24];
} Size;

static Size size_of(int64_t bytes) {
  static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
  double value = (double)bytes;
  size_t unit = 0;
  for (; value >= 1000 && unit + 1 < sizeof units / sizeof *units; unit++) value /= 1000;
  Size size;
  (void)snprintf(size.text, sizeof size.text, "%.*f %s", unit > 0, value, units[unit]);
  return size;
}

static const char *name_of(const KernelProfile *kernel) {
  return kernel->entry != NULL ? kernel->entry->name : "(outside launches)";
}

static bool is_cuda(const KernelProfile *kernel) {
  return strcmp(kernel->flavor, "CUDA") == 0;
}

/* printf pads by bytes, but a name may have letters that take several. */
static int letter_count(const char *text) {
  int count = 0;
  for (; *text != '\0'; text++) count += (*text & 0xC0) != 0x80;
  return count;
}

static void print_traffic(Traffic traffic) {
  if (traffic.bytes > 0)
    (void)fprintf(stderr, " %10s %10.3f", size_of(traffic.bytes).text, traffic.milliseconds);
  else
    (void)fprintf(stderr, " %10s %10s", "-", "-");
}

static void print_row(const KernelProfile *kernel, int width) {
  (void)fprintf(stderr, "  %s%*s ", name_of(kernel), width - letter_count(name_of(kernel)), "");
  if (kernel->entry != NULL)
    (void)fprintf(stderr, "%-6s %9" PRId64 " %10.3f", kernel->flavor, kernel->launches, kernel->milliseconds);
  else
    (void)fprintf(stderr, "%-6s %9s %10s", "-", "-", "-");
  print_traffic(kernel->uploads);
  print_traffic(kernel->downloads);
  if (kernel->occupied_milliseconds > 0)
    (void)fprintf(stderr, " %8.0f%%\n", 100 * kernel->occupied_milliseconds / kernel->milliseconds);
  else
    (void)fprintf(stderr, " %9s\n", "-");
}

static void advise_on_repeat(const KernelProfile *kernel, const Repeat *repeat) {
  (void)fprintf(stderr, "  %s: ", kernel->entry->name);
  if (repeat->name[0] != '\0')
    (void)fprintf(stderr, "'%s'", repeat->name);
  else
    (void)fputs("data inside its arguments or statics", stderr);
  (void)fprintf(stderr, " %s uploaded unchanged %" PRId64 " times (%s): keep it resident\n",
                is_cuda(kernel) ? "was" : "would on a GPU be", repeat->count, size_of(repeat->bytes).text);
}

static void advise(const KernelProfile *kernel) {
  const char *name = kernel->entry->name;
  for (const Repeat *repeat = kernel->repeats; repeat != NULL; repeat = repeat->next)
    if (repeat->count >= MANY_REPEATS) advise_on_repeat(kernel, repeat);
  if (!is_cuda(kernel) || kernel->launches == 0) return;
  double mean = kernel->milliseconds / (double)kernel->launches;
  if (kernel->launches - kernel->replayed >= MANY_LAUNCHES && mean < SHORT_MILLISECONDS)
    (void)fprintf(stderr, "  %s: it runs for about as long as a launch takes: record its launches and replay them\n",
                  name);
  if (mean < LONG_MILLISECONDS) return;
  if (kernel->entry->mode == HYB_MODE_SINGLE)
    (void)fprintf(stderr, "  %s: it runs on one GPU thread: put its work in a Parallel.For\n", name);
  else if (kernel->narrow_milliseconds > kernel->milliseconds / 2)
    (void)fprintf(stderr, "  %s: its grid has fewer blocks than the GPU has multiprocessors: %s\n", name,
                  kernel->entry->mode == HYB_MODE_FLAT ? "set no shape" : "launch more blocks");
}

void profile_print(const KernelProfile *kernels) {
  int width = (int)strlen("kernel");
  for (const KernelProfile *kernel = kernels; kernel != NULL; kernel = kernel->next)
    if (letter_count(name_of(kernel)) > width) width = letter_count(name_of(kernel));
  (void)fflush(stdout);
  (void)fprintf(stderr, "hybridizer: profile\n  %-*s %-6s %9s %10s %10s %10s %10s %10s %9s\n", width, "kernel",
                "flavor", "launches", "kernel ms", "uploaded", "ms", "downloaded", "ms", "occupancy");
  for (const KernelProfile *kernel = kernels; kernel != NULL; kernel = kernel->next)
    if (kernel->entry != NULL) print_row(kernel, width);
  for (const KernelProfile *kernel = kernels; kernel != NULL; kernel = kernel->next)
    if (kernel->entry == NULL) print_row(kernel, width);
  for (const KernelProfile *kernel = kernels; kernel != NULL; kernel = kernel->next)
    if (kernel->entry != NULL) advise(kernel);
}

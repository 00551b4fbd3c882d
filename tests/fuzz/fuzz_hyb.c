/* The text that hyb reads: traces, plans and depfiles. */
#include "target.h"

#include "commands.h"
#include "depfile.h"
#include "plan.h"

typedef union Allocation {
  union Allocation *previous;
  max_align_t alignment;
} Allocation;

static Allocation *last_allocation;

/* hyb frees nothing, so it is compiled with this for calloc. */
void *fuzz_allocate(size_t count, size_t size);

void *fuzz_allocate(size_t count, size_t size) {
  Allocation *allocation = calloc(1, sizeof *allocation + count * size);
  if (!allocation) abort();
  allocation->previous = last_allocation;
  last_allocation = allocation;
  return allocation + 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  char path[] = "input.plan", seed[] = "seed.trace", tolerance[] = "--tolerance=1e-3", filter[] = "--filter=.";
  write_input(path, bytes, size);
  if (command_trace_diff((char *[]){path, path, tolerance, NULL}) == TRACES_DIFFER) abort();
  command_trace_diff((char *[]){path, seed, tolerance, filter, NULL});
  plan_read(path, &(Plan){0});
  depfile_read(path);
  while (last_allocation) {
    Allocation *previous = last_allocation->previous;
    free(last_allocation);
    last_allocation = previous;
  }
  return 0;
}

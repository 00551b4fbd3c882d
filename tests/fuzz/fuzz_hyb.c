/* The text that hyb reads: traces, plans and depfiles. */
#include "target.h"

#include "commands/commands.h"
#include "steps/depfile.h"
#include "steps/plan.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  char path[] = "input.plan", seed[] = "seed.trace", tolerance[] = "--tolerance=1e-3", filter[] = "--filter=.";
  write_input(path, bytes, size);
  if (command_trace_diff((char *[]){path, path, tolerance, NULL}) == TRACES_DIFFER) abort();
  command_trace_diff((char *[]){path, seed, tolerance, filter, NULL});
  plan_read(path, &(Plan){0});
  depfile_read(path);
  arena_free(memory_arena());
  return 0;
}

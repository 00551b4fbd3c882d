/* What hyb reads: traces, plans, depfiles, the names of types in satellites, and the output of compilers. */
#include "target.h"

#include "base/programs.h"
#include "c_host/c_types.h"
#include "commands/commands.h"
#include "pipeline/architectures.h"
#include "pipeline/compiler_output.h"
#include "steps/depfile.h"

#include <stdlib.h>

static char path[] = "input.plan";

/* No program is run. */
const char *capture_input(StringList command) STANDS_IN_FOR(system_capture);

const char *capture_input(StringList command) {
  (void)command;
  return system_read(path).bytes;
}

static void read_as_trace(void) {
  char seed[] = "seed.trace", tolerance[] = "--tolerance=1e-3", filter[] = "--filter=.";
  TraceVerdict verdict = command_trace_diff((char *[]){path, path, tolerance, NULL});
  if (verdict == TRACES_DIFFER) abort();
  if (verdict == TRACES_AGREE) command_trace_diff((char *[]){path, seed, tolerance, filter, NULL});
}

static void read_as_plan_and_output(const char *text) {
  Plan plan = {0};
  plan_read(path, &plan);
  StringList codes = {0}, command = {0};
  if (architectures_resolve(&plan, &codes)) architectures_add_flags(&command, codes);
  /* The plan's own sources could be any file. */
  plan.sources = string_split(path, "");
  compiler_output_show(&plan, path, text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  write_input(path, bytes, size);
  const char *text = system_read(path).bytes;
  read_as_trace();
  read_as_plan_and_output(text);
  depfile_read(path);
  c_unique_name(&(StringList){0}, c_types_display_name(&(HybType){.name = text}));
  arena_free(memory_arena());
  return 0;
}

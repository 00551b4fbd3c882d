#include "steps/stamp.h"

#include <string.h>

#include "base/files.h"
#include "steps/depfile.h"
#include "steps/toolchain.h"

static const char *stamp_path(const Plan *plan) {
  return string_format("%s/stamp", plan->work_directory);
}

/* The files, an empty line, and the environment. */
static const char *describe(const Plan *plan, StringList paths) {
  return string_format("%s\n%s%s", system_describe_files(paths), toolchain_environment(plan, plan->cxx),
                       toolchain_environment(plan, plan->nvcc));
}

static StringList described_paths(const char *text) {
  const char *end = strstr(text, "\n\n");
  StringList paths = string_split(string_format("%.*s", end ? (int)(end - text) : 0, text), "\n");
  FOR_EACH (line, paths) paths.items[line_index] = line + strspn(line, "-0123456789 ");
  return paths;
}

bool stamp_write(const Build *build, int64_t started) {
  const char *stamp = stamp_path(&build->plan);
  StringList paths = {0};
  list_add_list(&paths, build->inputs);
  list_add_list(&paths, build->absent_headers);
  return depfile_write(string_format("%s.d", stamp), stamp, build->inputs) &&
         system_write_dated(stamp, describe(&build->plan, paths), started);
}

bool stamp_remove(const Plan *plan) {
  return system_remove(stamp_path(plan));
}

bool stamp_is_outdated(const Plan *plan) {
  int64_t started = system_status(stamp_path(plan)).modified;
  const char *text = system_read(stamp_path(plan)).bytes;
  if (!text) return false;
  StringList paths = described_paths(text);
  FOR_EACH (path, paths)
    if (system_status(path).modified > started) return true;
  return !text_equal(text, describe(plan, paths));
}

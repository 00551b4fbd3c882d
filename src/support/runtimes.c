#include "support/runtimes.h"

#include "support/files.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *directory;
  long major, patch;
  bool is_preview;
} Runtime;

/* A name is MAJOR.0.PATCH, and for a preview a dash and more. */
static Runtime describe(Arena *arena, const char *parent, const char *name) {
  const char *last_dot = strrchr(name, '.');
  return (Runtime){text_format(arena, "%s/%s", parent, name), strtol(name, NULL, 10),
                   last_dot ? strtol(last_dot + 1, NULL, 10) : 0, strchr(name, '-') != NULL};
}

static bool is_better(Runtime runtime, Runtime best, RollForward roll_forward) {
  if (runtime.is_preview != best.is_preview) return best.is_preview;
  if (runtime.major == best.major) return runtime.patch > best.patch;
  return roll_forward == ROLL_FORWARD_TO_LATEST ? runtime.major > best.major : runtime.major < best.major;
}

const char *runtimes_find(Arena *arena, const char *dotnet_root, long major, RollForward roll_forward) {
  const char *parent = text_format(arena, "%s/shared/Microsoft.NETCore.App", dotnet_root);
  StringList names = system_list_directory(arena, parent);
  Runtime best = {0};
  FOR_EACH (name, names) {
    Runtime runtime = describe(arena, parent, name);
    bool is_accepted = roll_forward == ROLL_FORWARD_NEVER ? runtime.major == major : runtime.major >= major;
    /* Removing a runtime may leave its folder behind. */
    if (!is_accepted || runtime.major < OLDEST_DOTNET_VERSION ||
        !system_file_exists(text_format(arena, "%s/" CORE_LIBRARY_FILE, runtime.directory)))
      continue;
    if (!best.directory || is_better(runtime, best, roll_forward)) best = runtime;
  }
  return best.directory;
}

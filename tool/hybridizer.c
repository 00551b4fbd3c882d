/* hybridizer.c: the transcoder's command. */
#include "command_line.h"
#include "support/flavors.h"
#include "system/processes.h"

#include <stdio.h>

enum { EXIT_ERRORS = 1, EXIT_USAGE = 2 };

static int run(char **arguments, Diagnostics *diagnostics) {
  CommandLine line = command_line_read(arguments, diagnostics);
  if (line.shows_licence) puts("Hybridizer " HYBRIDIZER_VERSION ", MIT licence\nFlavors: " FLAVOR_NAMES);
  switch (line.request) {
  case REQUEST_HELP: return fputs(command_line_usage, stdout) < 0;
  case REQUEST_VERSION: return puts("hybridizer " HYBRIDIZER_VERSION) < 0;
  case REQUEST_TRANSLATION: return transcode(&line.options, diagnostics) ? 0 : EXIT_ERRORS;
  default: return 0;
  }
}

static int run_guarded(char **arguments, Arena *arena) {
  Diagnostics diagnostics = {.arena = arena, .stop = arena->exhausted};
  if (setjmp(*arena->exhausted)) return EXIT_USAGE;
  return run(arguments, &diagnostics);
}

int main(int count, char **arguments) {
  arguments = system_begin_program(&count, arguments);
  jmp_buf stop;
  Arena arena = {.exhausted = &stop};
  int status = run_guarded(arguments + (count > 0), &arena);
  arena_free(&arena);
  return status;
}

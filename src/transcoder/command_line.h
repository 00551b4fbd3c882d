/* command_line.h: from the arguments of `hybridizer` to its options. */
#ifndef HYBRIDIZER_COMMAND_LINE_H
#define HYBRIDIZER_COMMAND_LINE_H

#include "transcoder.h"

typedef struct {
  enum { REQUEST_NOTHING, REQUEST_HELP, REQUEST_VERSION, REQUEST_TRANSLATION } request;
  bool shows_licence; /* ahead of the request */
  TranscoderOptions options;
} CommandLine;

extern const char command_line_usage[];

/* The arguments end with a null. A wrong one ends in diagnostics_fail. */
CommandLine command_line_read(char **arguments, Diagnostics *diagnostics);

#endif

/* transcoder.h: from assemblies to the generated files of each flavor.
 * Each folder uses only those before it: docs/architecture.md lists them in order. */
#ifndef HYBRIDIZER_TRANSCODER_H
#define HYBRIDIZER_TRANSCODER_H

#include "emit/legacy.h"
#include "support/diagnostics.h"
#include "support/options.h"

typedef struct {
  StringList inputs;
  StringList packages;
  StringList flavors;
  StringList builtins_files;
  const char *output_directory;
  const char *framework_directory; /* or null */
  int missing_dotnet;              /* the major version that the framework only stands in for, or 0 */
  const char *kernel_library;
  const char *dependency_file; /* or null */
  KernelOptions kernels;
  bool has_text_program; /* see text_program.h */
  bool writes_legacy_files;
  LegacyOptions legacy;
} TranscoderOptions;

/* Reports what goes wrong. After an error, none of the files that it would have written exists. */
bool transcode(const TranscoderOptions *options, Diagnostics *diagnostics);

#endif

/* outputs.h: the files of one run. They are kept until every flavor is translated, and then written all or not at all.
 */
#ifndef HYBRIDIZER_OUTPUTS_H
#define HYBRIDIZER_OUTPUTS_H

#include "emit/unit.h"
#include "transcoder.h"

typedef struct {
  const char *path;
  const char *bytes;
  size_t size;
} Output;

typedef struct {
  const TranscoderOptions *options;
  Arena *arena;     /* outlives the flavors */
  const char *name; /* of the satellite's assembly */
  LIST(Output) files;
  StringList dependencies;
} Outputs;

/* Emits the files of the unit's flavor, and notes what was read for them. */
void outputs_add(Outputs *outputs, Unit *unit);
void outputs_write(Outputs *outputs, Diagnostics *diagnostics);
/* Removes what an earlier run left. */
void outputs_remove(const Outputs *outputs);
void outputs_remove_flavor(const Outputs *outputs, const char *flavor);

#endif

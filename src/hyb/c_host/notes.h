/* notes.h: what only .NET can tell of a C host's kernels. The program in src/host-data/ runs the static initialisers,
 * and leaves keys and texts, each ended by a NUL:
 *
 *   refusal SYMBOL SIGNATURE   why the statics of that entry point have no values
 *   comment SYMBOL SIGNATURE   its documentation, as plain text
 *   comment TYPE [MEMBER]      likewise
 *   members TYPE               of an enum: each name and value, followed by a blank */
#ifndef HYB_NOTES_H
#define HYB_NOTES_H

#include <hybridizer/manifest.h>

#include "steps/step.h"
#include "support/flavors.h"
#include "support/map.h"

/* One of the target's satellites. */
typedef struct {
  const Plan *plan;
  const Flavor *flavor;
  const HybManifest *manifest;
  StringList entry_points; /* the indices of those whose parameters C can give */
} HostSatellite;

typedef LIST(HostSatellite) HostSatellites;

/* Also puts the values of the statics into the satellites. `has_enums` tells whether the header has some. */
bool notes_gather(Build *build, HostSatellites satellites, bool has_enums, Map *notes);
/* Null if there is none. */
const char *notes_of_entry_point(const Map *notes, const char *kind, const HybEntryPoint *entry);
const char *notes_of_type(const Map *notes, const char *kind, const HybType *type, const char *member);

#endif

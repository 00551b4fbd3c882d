/* c_functions.h: a C function for each entry point of an assembly. */
#ifndef HYB_C_FUNCTIONS_H
#define HYB_C_FUNCTIONS_H

#include "c_host/c_types.h"
#include "c_host/notes.h"

typedef struct {
  StringList declarations; /* for the header; the call of an entry point that C cannot launch expands to an error */
  StringList definitions;  /* they refer to a HybHostTarget named hyb_target */
  StringList overloads;    /* for the C++ header; they refer to hybridizer::targets::PREFIX_ */
  StringList refusals;     /* why, for each such entry point */
} CFunctions;

/* Fills in `entry_points`, and tells whether those take an enum. */
bool c_functions_choose(HostSatellite *satellite);
/* Takes the satellites of all flavors, and leaves out the entry points of referenced assemblies. */
CFunctions c_functions_write(CTypes *types, HostSatellites satellites);

#endif

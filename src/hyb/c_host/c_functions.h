/* c_functions.h: a C function for each entry point of an assembly. */
#ifndef HYB_C_FUNCTIONS_H
#define HYB_C_FUNCTIONS_H

#include "c_host/c_types.h"

typedef struct {
  StringList declarations; /* for the header; the call of an entry point that C cannot launch expands to an error */
  StringList definitions;  /* they refer to a HybHostTarget named hyb_target */
  StringList refusals;     /* why, for each such entry point */
} CFunctions;

/* Takes the manifests of all flavors, and leaves out the entry points of referenced assemblies. */
CFunctions c_functions_write(CTypes *types, const HybManifest *const *manifests, int count);

#endif

/* assembly.h: from C# to NAME.dll, NAME.pdb and NAME.runtimeconfig.json, with the settings of an SDK-style project. */
#ifndef HYB_ASSEMBLY_H
#define HYB_ASSEMBLY_H

#include "steps/step.h"

/* Where the library that every program references lies in the installation. */
#define MANAGED_LIBRARY "lib/hybridizer/Hybridizer.Runtime.CUDAImports.dll"

bool assembly_build(Build *build);
/* Whether the built assembly names the attribute, or the class of runner.For, at all. */
bool assembly_has_entry_points(const char *path);

typedef struct {
  const char *mvid;
  bool refers_to_us;
  bool has_generics; /* types or methods */
} AssemblyFacts;

/* False, with no message, if there is no assembly at that path. */
bool assembly_read_facts(const char *path, AssemblyFacts *facts);

#endif

/* disguise.c: copied to NAME_CUDA.dll, it presents NAME_OMP.dll as a CUDA satellite that the double can run.
 * Such code ignores a launch's window, so it needs HYBRIDIZER_OVERLAP=0. */
#include "double.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

HybManifest hybridizer_manifest;
void *cuda_double_code;

static const char image[] = CUDA_DOUBLE_IMAGE;

/* If it fails, the manifest's version stays 0, which the runtime refuses. */
__attribute__((constructor)) static void disguise(void) {
  Dl_info self;
  char path[PATH_MAX];
  if (dladdr(image, &self) == 0) return;
  int stem = (int)(strlen(self.dli_fname) - strlen("CUDA.dll"));
  (void)snprintf(path, sizeof path, "%.*sOMP.dll", stem, self.dli_fname);
  cuda_double_code = dlopen(path, RTLD_NOW);
  if (cuda_double_code == NULL) return;
  hybridizer_manifest = *(const HybManifest *)dlsym(cuda_double_code, "hybridizer_manifest");
  hybridizer_manifest.flavor = "CUDA";
  hybridizer_manifest.image = image;
}

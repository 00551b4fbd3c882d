/* system.c: all that a C host asks of the operating system. */
#include "internal.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void hyb_host_lock(void) {
  pthread_mutex_lock(&lock);
}

void hyb_host_unlock(void) {
  pthread_mutex_unlock(&lock);
}

HybridizerStatus hyb_host_find_binary(const HybHostTarget *target, char path[PATH_MAX]) {
  char found[2 * PATH_MAX] = "/proc/self/exe";
  Dl_info symbol;
  struct link_map *library = NULL;
  /* A library's own name may be relative to a folder that the program has since left; its origin is not. */
  if (dladdr1(target, &symbol, (void **)&library, RTLD_DL_LINKMAP) && *library->l_name &&
      dlinfo(library, RTLD_DI_ORIGIN, found) == 0)
    (void)snprintf(found + strlen(found), PATH_MAX, "/%s", basename(library->l_name));
  if (realpath(found, path)) return HYBRIDIZER_OK;
  return hyb_host_fail(HYBRIDIZER_ERROR_LOAD, "cannot tell which folder holds %s: %s", target->name, strerror(errno));
}

/* The descriptor stays open, since the loader knows a library by its path. */
static HybridizerStatus unpack(const HybHostFile *file, const char *name, char path[PATH_MAX]) {
  int descriptor = memfd_create(name, MFD_CLOEXEC);
  ssize_t size = file->end - file->start;
  if (descriptor >= 0 && write(descriptor, file->start, (size_t)size) == size) {
    (void)snprintf(path, PATH_MAX, "/proc/self/fd/%d", descriptor);
    return HYBRIDIZER_OK;
  }
  HybridizerStatus status = hyb_host_fail(HYBRIDIZER_ERROR_LOAD, "cannot unpack %s: %s", name, strerror(errno));
  if (descriptor >= 0) close(descriptor);
  return status;
}

HybridizerStatus hyb_host_find_file(const HybHostFile *file, const char *binary, const char *name,
                                    char path[PATH_MAX]) {
  if (file->start) return unpack(file, name, path);
  if (snprintf(path, PATH_MAX, "%.*s/%s", (int)(strrchr(binary, '/') - binary), binary, name) < PATH_MAX)
    return HYBRIDIZER_OK;
  return hyb_host_fail(HYBRIDIZER_ERROR_LOAD, "the path of %s is too long", name);
}

HybridizerStatus hyb_host_open_runtime(const HybHostFile *file, const char *binary, Runtime *runtime) {
  /* All the kernel targets of a process share one runtime, and so one pool of device memory. */
  void *library = dlopen(file->name, RTLD_NOW | RTLD_NOLOAD);
  if (!library) {
    char path[PATH_MAX];
    TRY(hyb_host_find_file(file, binary, file->name, path));
    library = dlopen(path, RTLD_NOW);
  }
  bool complete = library != NULL;
#define FIND(name) complete = complete && (runtime->name = (__typeof__(runtime->name))dlsym(library, "hyb_" #name));
  RUNTIME_FUNCTIONS(FIND)
#undef FIND
  if (complete) return HYBRIDIZER_OK;
  return hyb_host_fail(HYBRIDIZER_ERROR_LOAD, "cannot load the runtime, which belongs beside %s: %s", binary,
                       dlerror());
}

#include "posix.h"

#include "system/system.h"
#include "system/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <setjmp.h>

jmp_buf test_failed;

/* Some of the programs print satellites. */
__attribute__((constructor)) static void make_output_binary(void) {
  _setmode(_fileno(stdout), _O_BINARY);
}

void *dlopen(const char *path, int mode) {
  (void)mode;
  const char *error = NULL;
  return strcmp(path, "libcuda.so.1") == 0 ? system_open_library(SYSTEM_CUDA_DRIVER, &error)
                                           : system_open_file_library(path, &error);
}

void *dlsym(void *library, const char *name) {
  return system_find_data(library, name);
}

int dlclose(void *library) {
  system_close_library(library);
  return 0;
}

static DWORD page_protection(int protection) {
  return protection & PROT_WRITE ? PAGE_READWRITE : protection & PROT_READ ? PAGE_READONLY : PAGE_NOACCESS;
}

void *mmap(void *address, size_t size, int protection, int flags, int descriptor, long offset) {
  (void)flags, (void)descriptor, (void)offset;
  return VirtualAlloc(address, size, MEM_RESERVE | MEM_COMMIT, page_protection(protection));
}

int mprotect(void *address, size_t size, int protection) {
  DWORD old = 0;
  return VirtualProtect(address, size, page_protection(protection), &old) ? 0 : -1;
}

int munmap(void *address, size_t size) {
  (void)size;
  return VirtualFree(address, 0, MEM_RELEASE) ? 0 : -1;
}

long sysconf(int name) {
  (void)name;
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return (long)system.dwPageSize;
}

int setenv(const char *name, const char *value, int overwrites) {
  return overwrites || !getenv(name) ? _putenv_s(name, value) : 0;
}

char *realpath(const char *path, char *null) {
  char real[SYSTEM_PATH_BYTES];
  return system_real_path(path, real) ? system_copy_string(real) : null;
}

int remove(const char *path) {
  return system_remove_file(path) ? 0 : -1;
}

/* posix.h: the few POSIX functions that tests/runtime calls and MinGW lacks. Every file there starts with this one. */
#ifndef TESTS_POSIX_H
#define TESTS_POSIX_H

#include <stddef.h>
#include <stdio.h>

enum { RTLD_NOW = 2, PROT_READ = 1, PROT_WRITE = 2, MAP_PRIVATE = 2, MAP_ANONYMOUS = 32, _SC_PAGESIZE = 30 };

/* "libcuda.so.1" stands for the driver. */
void *dlopen(const char *path, int mode);
void *dlsym(void *library, const char *name);
int dlclose(void *library);
/* Anonymous memory only. */
void *mmap(void *address, size_t size, int protection, int flags, int descriptor, long offset);
int mprotect(void *address, size_t size, int protection);
int munmap(void *address, size_t size);
long sysconf(int name);
int setenv(const char *name, const char *value, int overwrites);
char *realpath(const char *path, char *null);
/* Also takes a library that is loaded. */
#define remove remove_file
int remove(const char *path);

#endif

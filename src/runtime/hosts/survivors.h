/* survivors.h: a copying collector for the objects that kernels leave in a C host's statics, as a list does when it
 * grows. They move from the launch's heap into one buffer, with those of earlier launches that are still alive. */
#ifndef RUNTIME_SURVIVORS_H
#define RUNTIME_SURVIVORS_H

#include "hosts/kernel_memory.h"
#include "manifest/static_values.h"

typedef struct {
  HybResident *buffer; /* or null */
  void *address;
} Survivors;

typedef struct {
  const StaticRoot *items;
  int64_t count;
  uintptr_t block, image; /* where those within the block of statics are, and where the others */
} Roots;

/* Leaves its failure in `memory`. Sets a reference to null if what it leads to cannot outlast the launch, and then
 * gives the reason in words; otherwise null. */
const char *survivors_collect(Survivors *survivors, const HybLaunch *launch, Roots roots, KernelMemory *memory);

#endif

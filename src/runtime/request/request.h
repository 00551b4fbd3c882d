/* request.h: a HybLaunch on its way to a kernel, and the steps that CUDA and the CPU flavors share. */
#ifndef RUNTIME_REQUEST_H
#define RUNTIME_REQUEST_H

#include "request/slices.h"
#include "satellites/module.h"
#include "support/changes.h"

/* What CUDA allows for all of a kernel's parameters, less the context. */
enum { LAUNCH_MOST_ARGUMENT_BYTES = 32000 };

/* Among the HybLaunchFlags, set by hyb_launch. */
enum { LAUNCH_OWN_STREAM = 1 << 16 };

typedef struct {
  const HybLaunch *request;
  const HybEntryPoint *entry;
  HybLaunchResult *result;
  Device *gpu;      /* null for a CPU flavor */
  bool meets_polls; /* under a memory checker: it polls, or runs beside one that does */
  Bounds bounds;
  Slices slices;
  HybContext context;
  _Alignas(64) uint8_t arguments[LAUNCH_MOST_ARGUMENT_BYTES];
} Launch;

HybStatus request_find_entry(const HybLaunch *request, const HybEntryPoint **entry);

/* Checks the request, and fills in what follows from it alone. */
HybStatus launch_begin(Launch *launch, const HybLaunch *request, HybLaunchResult *result);

static inline bool launch_needs(const Launch *launch, int32_t needs) {
  return (launch->entry->needs & needs) != 0;
}

/* Whether the host has asked for that. */
bool launch_must_stop(const Launch *launch);
#define STOPPED ((HybFault){.kind = HYB_FAULT_STOPPED, .position = -1})

static inline bool launch_has_host_result(const Launch *launch) {
  return (launch->request->flags & HYB_LAUNCH_HOST_RESULT) != 0 && launch->entry->has_result != 0;
}

HybStatus launch_lacks_memory(const Launch *launch);

static inline ChangeHints launch_change_hints(const Launch *launch, const HybBuffer *buffer) {
  return changes_hints(slices_footprint(&launch->slices, buffer).unit, buffer->size);
}

/* Whether a GPU ordinarily copies some of it that way. */
bool launch_copies(const Launch *launch, const HybBuffer *buffer, HybBufferFlags direction);

void context_set_shape(HybContext *context, const HybShape *shape);
/* The same for the launch's own context, and logged. */
void launch_set_shape(Launch *launch, const HybShape *shape);

/* `gpu` is null for a CPU flavor. */
HybStatus launch_place_residents(Launch *launch, Device *gpu);
void launch_mark_residents(const Launch *launch);

/* Once every buffer has its address: applies the relocations, and fills in the arguments and the statics. */
void launch_relocate(Launch *launch);

#endif

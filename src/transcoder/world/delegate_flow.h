/* delegate_flow.h: which methods a delegate that host code passes to a call may run. A flow analysis of the whole
 * program's IL, with one set for each local, parameter, result and field, whatever the path or the object. Arrays,
 * `ref`s and .NET's collections share one set for each type of delegate: its pool.
 *
 * Limits: a delegate is lost where it becomes an `object` or a `Delegate`, is combined, or is made by reflection. */
#ifndef HYBRIDIZER_DELEGATE_FLOW_H
#define HYBRIDIZER_DELEGATE_FLOW_H

#include "world/host_code.h"

typedef struct {
  Method *caller, *callee;
  HostDelegate delegate;
  uint32_t offset; /* in the IL of its maker */
  bool is_pooled;  /* it came through a pool, so it may well be meant for another place */
} DelegateArgument;

typedef LIST(DelegateArgument) DelegateArguments;

/* Those that may be passed to the methods of .NET or of our library that `is_wanted` accepts. */
DelegateArguments delegate_flow_find(Arena *arena, HostCode *host, bool (*is_wanted)(const Method *callee));

#endif

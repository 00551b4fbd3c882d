/* host_code.h: what the user's whole program makes, found by a scan of its IL: the host may hand any of it to a kernel.
 */
#ifndef HYBRIDIZER_HOST_CODE_H
#define HYBRIDIZER_HOST_CODE_H

#include "types/model.h"

typedef struct {
  Method *method;
  Type *type; /* of the delegate */
  bool is_virtual;
  Method *maker;
} HostDelegate;

typedef struct {
  Method *method; /* generic and virtual */
  int types_seen; /* of HostCode.types, whose overrides are listed */
} GenericCall;

typedef struct HostCode {
  Universe *universe;
  bool is_whole; /* the program is an executable, so no code that we cannot see calls it */
  bool is_scanned;
  TypeList types;       /* the user's plain types, and the generic instances in use */
  TypeList registered;  /* named by [HybridRegisterTemplate], which may be .NET's own */
  TypeList arrays;      /* of references */
  MethodList methods;   /* those of the user's types, with the instances of generic ones */
  MethodList factories; /* those of .NET that it calls, and that give an object or a struct */
  LIST(HostDelegate) delegates;
  LIST(HostDelegate) combined; /* by +=, so without a method */
  LIST(GenericCall) calls;
  Map seen;
  Map reached; /* belongs to host_reach.h */
} HostCode;

/* The type is closed, complete and not too large. */
bool host_code_can_use(Type *type);
/* Does nothing the second time. Programs without generic kernels, polymorphism or delegates never need it. */
void host_code_scan(HostCode *host);
/* Adds what a type of .NET makes in its constructors: `name` is .ctor or .cctor. */
void host_code_scan_constructors(HostCode *host, Type *type, const char *name);
/* The methods that it may hold: a virtual one has the override that was chosen when it was made. */
MethodList host_code_targets(Arena *arena, const HostCode *host, HostDelegate made);

#endif

/* primitives.h: which kernels of our class HybPrimitives a program needs. They are generic entry points in C#, so they
 * are compiled for the types that the program uses, and a program that calls no primitive pays nothing.
 * Tests: tests/conformance/primitives/ */
#ifndef HYBRIDIZER_WORLD_PRIMITIVES_H
#define HYBRIDIZER_WORLD_PRIMITIVES_H

#include "world/host_code.h"

typedef struct {
  MethodList kernels; /* of every flavor */
  MethodList calls;   /* the other methods of the class that the program reaches */
} Primitives;

Primitives primitives_find(HostCode *host);

#endif

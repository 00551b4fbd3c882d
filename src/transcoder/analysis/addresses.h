/* addresses.h: what the form of an address says, with no analysis of memory. */
#ifndef HYBRIDIZER_ADDRESSES_H
#define HYBRIDIZER_ADDRESSES_H

#include "loops/nest.h"

/* They are computed in the same way from the same values. */
bool addresses_are_alike(const Instruction *first, const Instruction *second);
/* The C# name of the variable or array that it lies in. The inner parts of .NET's objects go by the object's name. */
const char *address_name(const Nest *nest, Instruction *address);

#endif

/* factories.h: the classes behind what .NET's methods return, such as ToFrozenSet, SearchValues.Create and
 * StringComparer.Ordinal. .NET picks one by the data and the processor, so each that its IL can make counts. */
#ifndef HYBRIDIZER_FACTORIES_H
#define HYBRIDIZER_FACTORIES_H

#include "world/host_code.h"

/* The types that the host's calls of .NET may give for this place. */
TypeList factories_find_products(HostCode *host, Type *place);

#endif
